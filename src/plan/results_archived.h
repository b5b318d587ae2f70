/* The directories in an archive, which --merge has to judge before any rank reads them. */
#pragma once

#include "plan/listing.h"

/* It owns all that it points to. */
typedef struct {
    char *path;        /* the archive's and its own */
    GPtrArray *names;  /* of all that is in it */
    GPtrArray *chosen; /* of what will be read, and of the directories below it that hold such */
    GArray *members;   /* of uint32_t: the numbers of its own files that will be read */
    char *manifest;    /* the text of that file, or NULL */
} MpwcArchivedDirectory;

/* Sets *directories to those that the selection enters, in the archive's order. Leaves it NULL for
 * a file that is no archive, or that cannot be read twice or at all. */
MPWC_CHECKED bool mpwc_archived_directories(const MpwcFile *file, const MpwcSelection *selection,
                                            GPtrArray **directories, GError **error);
