/* The runs of a sorter, and which of them to merge when. A merge always takes the newest runs, and
 * no more of them than the budget has readers for: fewer where words are huge. */
#pragma once

#include "reduce/run.h"

typedef struct {
    size_t budget;
    GPtrArray *all; /* of MpwcRun, oldest and so largest first */
    GArray *levels; /* of unsigned: for each run, the merges that its records have been through */
} MpwcRuns;

void mpwc_runs_init(MpwcRuns *runs, size_t budget);
void mpwc_runs_clear(MpwcRuns *runs);

/* Takes a sealed run in place of the newest `merged`, which may be 0. */
void mpwc_runs_replace(MpwcRuns *runs, size_t merged, MpwcRun *run);

/* How many runs to merge now, or 0: while more are to come, and before all are read at once. */
size_t mpwc_runs_due(const MpwcRuns *runs);
size_t mpwc_runs_due_at_end(const MpwcRuns *runs);
