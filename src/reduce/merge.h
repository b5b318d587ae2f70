/* Merging sorted runs. */
#pragma once

#include "reduce/run.h"
#include "reduce/sum.h"

typedef struct MpwcMerge MpwcMerge;

/* Borrows n runs, at least one, and takes a reader for each. */
MpwcMerge *mpwc_merge_new(MpwcRun *const *runs, size_t n);
void mpwc_merge_free(MpwcMerge *merge);

/* Gives the next records, which last until the next call; none at the end. */
MPWC_CHECKED bool mpwc_merge_next(MpwcMerge *merge, MpwcSorted *batch, GError **error);
