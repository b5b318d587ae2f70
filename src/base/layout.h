/* The names in and around an output directory, which --merge and --overwrite also have to know. */
#pragma once

#include <stdbool.h>

#define MPWC_SUCCESS_NAME "_SUCCESS"
#define MPWC_SKIPPED_NAME "_SKIPPED"
/* Starts the name of a directory beside OUTPUT that is not, or no longer, a result. */
#define MPWC_STAGING_PREFIX ".mpwc-"

#define MPWC_PARTS_LIMIT 100000

/* A part file of mpwc or Hadoop, compressed or not. */
bool mpwc_is_part_name(const char *name);
/* The other files of a result: its markers and Hadoop's checksums. */
bool mpwc_is_marker_name(const char *name);
