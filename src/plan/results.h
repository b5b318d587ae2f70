/* What --merge learns of the earlier results that it lists, and whether they can be added up. */
#pragma once

#include "plan/listing.h"
#include "plan/manifest.h"

MpwcResults *mpwc_results_new(void);
void mpwc_results_free(MpwcResults *results);

/* Once for each directory that has been listed: with all the names in it, those that are read or
 * entered, and the place in the listing where its files start. Fails if it holds a result of which
 * less or more is chosen than its parts. */
MPWC_CHECKED bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                                   const GPtrArray *chosen, guint first, GError **error);

/* Once all is listed. Adds the results in archives, and fails if the sum would be wrong. */
MPWC_CHECKED bool mpwc_results_conclude(MpwcListing *listing, const MpwcSelection *selection,
                                        GError **error);

/* Turns the manifest that a merge's own options give into that of its result. Fails if those
 * options would add up counts that cannot be added. */
MPWC_CHECKED bool mpwc_results_inherit(const MpwcListing *listing, MpwcManifest *manifest,
                                       GError **error);

/* Whether any lacks words that its --top or --min-count cut. */
bool mpwc_results_are_cut(const MpwcListing *listing);
/* Whether the counts of two words may be added up, as --lowercase would. */
bool mpwc_results_may_fold(const MpwcListing *listing);

/* On any rank: enters in a tally that so many lines of a part have been read. */
void mpwc_results_tally(MpwcBuffer *tally, const MpwcPosition *part, uint64_t lines);

/* Takes the tallies of all ranks, end to end. Fails if a result's parts do not hold the lines that
 * were written, unless `skipped` is there to take that. */
MPWC_CHECKED bool mpwc_results_check_lines(const MpwcListing *listing, MpwcBytes tallies,
                                           MpwcSkipped *skipped, GError **error);
