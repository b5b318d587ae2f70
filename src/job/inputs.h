/* The files that the command line names. Only rank 0 lists them. */
#pragma once

#include "job/context.h"

/* `output` is never listed, and may be NULL. The watcher is ticked for each file. */
MpwcListing *mpwc_list_inputs(const MpwcContext *context, const char *output, MpwcWatcher watcher,
                              GError **error);

/* For --list. */
bool mpwc_print_listing(const MpwcListing *listing, GError **error);
