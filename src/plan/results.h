/* What --merge learns of the earlier results that it lists, and whether they can be added up. */
#pragma once

#include "plan/listing.h"
#include "plan/manifest.h"

MpwcResults *mpwc_results_new(void);
void mpwc_results_free(MpwcResults *results);

/* Once for each directory that is read, with all the names in it. Fails if it holds a result that
 * is not whole. */
MPWC_CHECKED bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                                   GError **error);

/* Once all is listed. Fails if the sum would be wrong. */
MPWC_CHECKED bool mpwc_results_check_sum(const MpwcListing *listing, GError **error);

/* Turns the manifest that a merge's own options give into that of its result. Fails if those
 * options would add up counts that cannot be added. */
MPWC_CHECKED bool mpwc_results_inherit(const MpwcListing *listing, MpwcManifest *manifest,
                                       GError **error);
