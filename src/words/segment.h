/* --words unicode: splits a white-space token at ICU's word boundaries. */
#pragma once

#include "base/text.h"

typedef struct MpwcSegmenter MpwcSegmenter;

/* Borrows `delimiters`. No word holds one, even if normalising makes it of another character.
 * `locale` is as for mpwc_locale(). */
MPWC_CHECKED MpwcSegmenter *mpwc_segmenter_new(const MpwcCharSet *delimiters, const char *locale,
                                               GError **error);
void mpwc_segmenter_free(MpwcSegmenter *segmenter);

/* The words of a token that is not empty, good as long as the token and until the next call. They
 * depend on nothing but the token, and are spelt as normal.h says, with ' for U+2019. Bytes that
 * are not UTF-8 behave as letters.
 *
 * A long token gives its words a part at a time, which may be empty: while *more is set, the next
 * part comes from mpwc_segment_more(). Memory follows the longest word, not the token. */
MpwcBatch mpwc_segment(MpwcSegmenter *segmenter, MpwcBytes token, bool is_ascii, bool *more);
MpwcBatch mpwc_segment_more(MpwcSegmenter *segmenter, bool *more);

/* As mpwc_segment() without the short cut for plain text, which tests compare with it. */
MpwcBatch mpwc_segment_by_icu(MpwcSegmenter *segmenter, MpwcBytes token, bool *more);
