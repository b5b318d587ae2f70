/* What --merge learns of the earlier results that it lists, and whether they can be added up. */
#pragma once

#include "plan/listing.h"

MpwcResults *mpwc_results_new(void);
void mpwc_results_free(MpwcResults *results);

/* For each directory that is entered, with all the names in it. Fails if it holds a result that is
 * not whole. */
bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                      GError **error);

/* Once all is listed. Fails if the sum would be wrong. */
bool mpwc_results_check_sum(const MpwcListing *listing, GError **error);
