/* Paths as Hadoop's users write them. */
#pragma once

#include "base/error.h"

/* The path that a name or a file: URI stands for. Fails for any other URI, unless a file has that
 * very name. As in Hadoop, %20 stays as it is, unless only the decoded path exists. */
MPWC_CHECKED char *mpwc_local_path(const char *name, GError **error);
