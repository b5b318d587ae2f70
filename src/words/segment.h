/* --words unicode: splits a white-space token at ICU's word boundaries. */
#pragma once

#include "base/text.h"

typedef struct MpwcSegmenter MpwcSegmenter;

MpwcSegmenter *mpwc_segmenter_new(GError **error);
void mpwc_segmenter_free(MpwcSegmenter *segmenter);

/* The token's words, any number, good as long as the token and until the next call. They are NFC,
 * without soft hyphens, with ' for U+2019. Bytes that are not UTF-8 behave as letters. */
MpwcBatch mpwc_segment(MpwcSegmenter *segmenter, MpwcBytes token);

/* The same for a token of ASCII, many times faster. */
MpwcBatch mpwc_segment_ascii(MpwcSegmenter *segmenter, MpwcBytes token);
