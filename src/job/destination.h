/* Where the result, the statistics and the report go: from the first check to the commit. The calls
 * come in the order in which they stand here. Those that can fail are collective, and fail on all
 * ranks or on none. */
#pragma once

#include "output/parts.h"
#include "summary/outcome.h"

typedef struct MpwcDestination MpwcDestination;

/* Checks what can be checked without the inputs. Borrows the context. */
MPWC_CHECKED MpwcDestination *mpwc_destination_open(const MpwcContext *context, GError **error);
/* Removes whatever has not been committed. */
void mpwc_destination_free(MpwcDestination *destination);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcDestination, mpwc_destination_free)

/* On rank 0, the path that the result is to get; NULL for standard output. */
const char *mpwc_destination_target(const MpwcDestination *destination);

/* Before counting: fails now if the result could not be written later. Only rank 0 has a listing.
 */
MPWC_CHECKED bool mpwc_destination_try(MpwcDestination *destination, const MpwcListing *listing,
                                       GError **error);

/* Makes the place where all ranks write. The input must have been read. */
MPWC_CHECKED bool mpwc_destination_stage(MpwcDestination *destination, GError **error);

/* How to write parts there, but for their numbers. The same on all ranks. */
MpwcPartsConfig mpwc_destination_parts(const MpwcDestination *destination);

/* Gives the result its name, and writes the statistics and the report. Fails only for the result.
 */
MPWC_CHECKED bool mpwc_destination_commit(MpwcDestination *destination, const MpwcOutcome *outcome,
                                          GError **error);

/* Fails if a file beside the result could not be written. Nothing else may fail after the commit.
 */
MPWC_CHECKED bool mpwc_destination_check_sides(const MpwcDestination *destination, GError **error);
