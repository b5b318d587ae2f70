/* Counting for --top and --min-count without the rare n-grams, which are nearly all of them.
 *
 * A first pass sketches the text, and a second counts what a screen of that sketch lets through.
 * The screen's floor is --min-count or, for --top, a guess. If fewer than K n-grams reach the
 * guess, both passes are made again with the Kth count that was found, which K are known to reach.
 *
 * Where n-grams are costly to make and fit in memory, the second pass has them from a tape. */
#pragma once

#include "job/count.h"

/* As mpwc_count(), in as many passes as pay. Counts that the options leave out of the result may be
 * missing or too low. */
MPWC_CHECKED MpwcReduced *mpwc_count_wanted(const MpwcContext *context, MpwcListing *listing,
                                            MpwcWords *words, MpwcInspector *inspector,
                                            GError **error);
