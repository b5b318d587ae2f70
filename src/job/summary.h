/* Telling the user how the job went. */
#pragma once

#include "job/outcome.h"

/* What the job counts, such as "word". */
const char *mpwc_summary_unit(const MpwcContext *context);
/* What has a count: that, or such as "word-group pair". */
char *mpwc_summary_entry(const MpwcContext *context);
/* What the counts add up to: the unit, or such as "word-document pair". */
char *mpwc_summary_summand(const MpwcContext *context);

/* Such as "2 distinct words", or whatever else the job counts. */
char *mpwc_summary_distinct(const MpwcContext *context, uint64_t n);

/* Such as "2.00 MB", or "2.00 MB/s (6.00 MB/s of text)" if unpacking made a difference. */
char *mpwc_summary_input(const MpwcReadTally *read, double divisor, const char *per);

/* The rest is for rank 0. */

/* A text for each thing that may surprise. The array owns them. */
GPtrArray *mpwc_summary_notes(const MpwcContext *context, const MpwcJobTally *tally);

/* The closing summary, and the notes. */
void mpwc_summary_print(const MpwcContext *context, const MpwcOutcome *outcome);
