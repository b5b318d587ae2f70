/* Telling the user how the job went. */
#pragma once

#include "job/context.h"

/* Such as "2 distinct words", or whatever else the job counts. */
char *mpwc_summary_distinct(const MpwcContext *context, uint64_t n);

/* The closing summary, with a line for each thing that may surprise. */
void mpwc_summary_print(const MpwcContext *context, const MpwcTotals *totals);
