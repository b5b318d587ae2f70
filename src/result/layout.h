/* The names in and around an output directory, which --merge and --overwrite also have to know. */
#pragma once

#include "result/format.h"

#define MPWC_SUCCESS_NAME  "_SUCCESS"
#define MPWC_SKIPPED_NAME  "_SKIPPED"
#define MPWC_MANIFEST_NAME ".mpwc.json"
/* Starts the name of a directory beside OUTPUT that is not, or no longer, a result. */
#define MPWC_STAGING_PREFIX ".mpwc-"

#define MPWC_PARTS_LIMIT 100000

/* What stands before the number in the names of mpwc's parts. */
#define MPWC_PART_SERIES "part-r-"

typedef struct {
    const char *series; /* static */
    uint64_t number;
} MpwcPartName;

/* That of one of mpwc's parts, before the suffix of any compression. The caller frees it. */
char *mpwc_part_name(uint32_t number, const MpwcRowFormat *format);

/* A part file of mpwc or Hadoop, compressed or not. */
bool mpwc_is_part_name(const char *name);
bool mpwc_parse_part_name(const char *name, MpwcPartName *part);
/* The other files of a result: its markers, its manifest and Hadoop's checksums. */
bool mpwc_is_marker_name(const char *name);
