/* A client of a network file system answers stat() from a cache, which can be a minute old. A file
 * that another client has just finished would be read only as far as the cached size. */
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

/* What was learnt of the last file system seen. Starts zeroed. */
typedef struct {
    dev_t device;
    bool known, caches;
} MpwcMount;

/* Whether stat() may have been out of date for the file that it gave `status` for, whose path is
 * `directory` and `name` together. Makes a system call only when the device changes. */
bool mpwc_may_be_stale(MpwcMount *mount, const char *directory, const char *name,
                       const struct stat *status);

/* Replaces all of `status` with the server's. Leaves errno set when it fails. */
bool mpwc_revalidate(const char *path, struct stat *status);
