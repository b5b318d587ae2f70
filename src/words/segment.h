/* --words unicode: splits a white-space token at ICU's word boundaries. */
#pragma once

#include "base/text.h"

typedef struct MpwcSegmenter MpwcSegmenter;

MpwcSegmenter *mpwc_segmenter_new(GError **error);
void mpwc_segmenter_free(MpwcSegmenter *segmenter);

/* The token's words, any number, good as long as the token and until the next call. They are NFC,
 * without soft hyphens, with ' for U+2019. Bytes that are not UTF-8 behave as letters. */
MpwcBatch mpwc_segment(MpwcSegmenter *segmenter, MpwcBytes token, bool is_ascii);

/* The same without the short cut for common alphabets, which tests compare with it. */
MpwcBatch mpwc_segment_by_icu(MpwcSegmenter *segmenter, MpwcBytes token);
