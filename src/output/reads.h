/* The files that a job reads, which it must not write. */
#pragma once

#include "plan/listing.h"

typedef struct {
    const MpwcListing *listing;
    const GPtrArray *lists; /* the paths of lists, where "-" is standard input */
} MpwcReads;

/* Fails if the file is one of them, whatever its name, or is a directory that holds a list or
 * standard input; the listing keeps other inputs out of OUTPUT. Messages call it `name`, and `role`
 * is what the job would make of it, such as "the --stats". */
MPWC_CHECKED bool mpwc_reads_exclude(const MpwcReads *reads, const struct stat *file,
                                     const char *name, const char *role, GError **error);
