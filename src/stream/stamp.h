/* What tells one version of a file from another. It is taken when the file is listed. */
#pragma once

#include "base/error.h"

#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    uint64_t device, inode;
    int64_t modified, changed; /* st_mtime and st_ctime, in nanoseconds */
    uint64_t digest;           /* of the first and last bytes; 0 if none was taken */
} MpwcStamp;

static inline MpwcStamp mpwc_stamp_of(const struct stat *status)
{
    const uint64_t second = 1000000000;
    return (MpwcStamp){
        status->st_dev, status->st_ino,
        (int64_t)((uint64_t)status->st_mtim.tv_sec * second + (uint64_t)status->st_mtim.tv_nsec),
        (int64_t)((uint64_t)status->st_ctim.tv_sec * second + (uint64_t)status->st_ctim.tv_nsec)};
}

/* Takes the size and the stamp of a regular file afresh, with a digest. Only by that can a file
 * that has grown be told from one that was rewritten. Changes nothing if the file cannot be read.
 */
void mpwc_stamp_deepen(const char *path, uint64_t *size, MpwcStamp *stamp);

/* Fails unless the first `size` bytes of an open file are still those that were stamped. */
MPWC_CHECKED bool mpwc_stamp_check(int fd, uint64_t size, const MpwcStamp *stamp, GError **error);

/* Tells this node from others. Never 0. */
uint32_t mpwc_stamp_node(void);

/* For a file that was stamped on another node. On a disk of this node's own it is a copy, as sbcast
 * makes: if its size and digest are right, the stamp becomes the copy's. Size alone shows nothing,
 * so without a digest a copy must have the original's time. */
void mpwc_stamp_adopt_copy(int fd, uint64_t size, MpwcStamp *stamp);
