/* The files that the command line names. Only rank 0 lists them. */
#pragma once

#include "context/context.h"

/* `output` is never listed, and may be NULL. */
MPWC_CHECKED MpwcListing *mpwc_list_inputs(const MpwcContext *context, const char *output,
                                           GError **error);

/* For --list. */
MPWC_CHECKED bool mpwc_print_listing(const MpwcContext *context, const MpwcListing *listing,
                                     GError **error);

/* Collective, once all is read: puts each archive's members in its place in the tally. Fails if
 * --include and --exclude have left nothing, as a listing does. */
MPWC_CHECKED bool mpwc_count_members(const MpwcContext *context, GError **error);
