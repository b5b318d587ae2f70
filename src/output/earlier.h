/* Whether what stands at OUTPUT is an earlier word count, which --overwrite may replace. Names do
 * not show that: a manifest does, or else sorted lines of words and counts. Such lines may have a
 * tab or `separator`. */
#pragma once

#include "base/error.h"

MPWC_CHECKED bool mpwc_earlier_check_file(const char *path, const char *separator, GError **error);

/* Sets *strictest to the path of the part that is open to the fewest, if there are any parts. */
MPWC_CHECKED bool mpwc_earlier_check_directory(const char *path, const char *separator,
                                               char **strictest, GError **error);
