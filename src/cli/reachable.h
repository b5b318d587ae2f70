/* Refuses a command line that names what a launcher does not deliver. */
#pragma once

#include "cli/options.h"
#include "comm/launch.h"

/* Local, for rank 0, which alone opens such names. `arguments` holds MpwcArgument. */
MPWC_CHECKED bool mpwc_check_reachable(const GArray *arguments, const MpwcOptions *options,
                                       const MpwcLaunch *launch, GError **error);
