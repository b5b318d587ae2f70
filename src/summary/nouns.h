/* What the summary, the notes and the report call the things that a job counts. For rank 0, which
 * frees all that is not const. */
#pragma once

#include "context/context.h"

/* What the job counts, such as "word". */
const char *mpwc_noun_unit(const MpwcContext *context);
/* What has a count: that, or such as "word-group pair". */
char *mpwc_noun_entry(const MpwcContext *context);
/* What the counts add up to: the unit, or such as "word-document pair". */
char *mpwc_noun_summand(const MpwcContext *context);
/* Such as "distinct word". */
char *mpwc_noun_distinct(const MpwcContext *context);

/* Such as "2 distinct words", or whatever else the job counts. */
char *mpwc_format_distinct(const MpwcContext *context, uint64_t n);
