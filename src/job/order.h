/* One order across all parts, by sample sort. */
#pragma once

#include "job/reduced.h"

/* Collective; NULL on all ranks or on none. Shuffles the totals again, so that each rank's sorter
 * has ranges of the order. Leaves out the words that --min-count drops, and nearly all that --top
 * does. `summed` can then only be freed. */
MPWC_CHECKED MpwcReduced *mpwc_order(const MpwcContext *context, MpwcReduced *summed,
                                     GError **error);

/* Collective. Raises *least as far as --top allows, in a pass over the totals: see MpwcPass. */
MPWC_CHECKED bool mpwc_find_floor(MpwcReduced *summed, bool tallies, uint64_t *least,
                                  GError **error);
