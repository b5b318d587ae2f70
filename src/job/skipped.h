/* What --keep-going passed over, in the order of the input, whichever ranks came upon it. */
#pragma once

#include "context/context.h"
#include "output/file.h"

/* Collective; succeeds on all ranks or on none. Writes _SKIPPED, if there is anything to list; or,
 * where OUTPUT is no directory, to standard error. */
MPWC_CHECKED bool mpwc_write_skipped(const MpwcContext *context, MpwcPlace place, GError **error);
