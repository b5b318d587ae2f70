/* Telling the user how the job went. */
#pragma once

#include "job/figures.h"

/* Such as "2 distinct words", or n-grams if the job counts those. */
char *mpwc_summary_distinct(const MpwcOptions *options, uint64_t n);

/* The closing summary, with a line for each thing that may surprise. */
void mpwc_summary_print(const MpwcOptions *options, const MpwcTotals *totals,
                        const GPtrArray *notes, double seconds);
