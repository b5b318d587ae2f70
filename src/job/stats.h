/* The job's figures as JSON, for --stats. */
#pragma once

#include "job/figures.h"
#include "output/side_file.h"

extern const MpwcSideKind mpwc_stats_kind;

/* Collective. Returns the text on rank 0, and NULL on the others. */
char *mpwc_stats_gather(MpwcFigures *figures, const MpwcTotals *totals, MpwcComm *comm);
