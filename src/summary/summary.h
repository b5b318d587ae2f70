/* Telling the user how the job went. */
#pragma once

#include "summary/outcome.h"

/* Such as "2.00 MB", or "2.00 MB/s (6.00 MB/s of text)" if unpacking made a difference. */
char *mpwc_summary_input(const MpwcReadTally *read, double divisor, const char *per);

/* For rank 0. The closing summary, and the notes, each ended by a NUL. */
void mpwc_summarize(const MpwcContext *context, const MpwcOutcome *outcome, MpwcBuffer *messages);
