/* Telling the user how the job went. */
#pragma once

#include "job/figures.h"

/* Fails now if the --stats file could not be written later. */
bool mpwc_stats_check(const char *path, GError **error);

/* Collective; rank 0 writes, and only it can fail. */
bool mpwc_stats_write(const char *path, MpwcFigures *figures, const MpwcTotals *totals,
                      MpwcComm *comm, GError **error);

/* Such as "2 distinct words", or n-grams if the job counts those. */
char *mpwc_summary_distinct(const MpwcOptions *options, uint64_t n);

/* The closing summary, with a line for each thing that may surprise. */
void mpwc_summary_print(const MpwcOptions *options, const MpwcTotals *totals,
                        const GPtrArray *notes, double seconds);
