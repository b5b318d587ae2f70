/* Combinations of options that mean nothing. */
#pragma once

#include "cli/options.h"

/* Fails with the reason. For options as they were given, before any default is filled in. */
MPWC_CHECKED bool mpwc_check_conflicts(const MpwcOptions *options, GError **error);
