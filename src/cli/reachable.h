/* Refuses a command line that names what a launcher does not deliver. */
#pragma once

#include "cli/options.h"
#include "comm/launch.h"

/* Local, for rank 0, which alone opens such names. */
MPWC_CHECKED bool mpwc_check_reachable(const MpwcOptions *options, const MpwcLaunch *launch,
                                       GError **error);
