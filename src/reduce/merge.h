/* Merging sorted runs. */
#pragma once

#include "reduce/order.h"
#include "reduce/run.h"
#include "reduce/sum.h"

/* Feeds the records of n runs, at least one, to `sum` in order, a word at a time. */
bool mpwc_merge(MpwcRun *const *runs, size_t n, const MpwcOrder *order, MpwcSum *sum,
                GError **error);
