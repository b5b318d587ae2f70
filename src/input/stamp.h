/* What tells one version of a file from another. It is taken when the file is listed. */
#pragma once

#include <stdint.h>
#include <sys/stat.h>

typedef struct {
    uint64_t device, inode;
    int64_t modified, changed; /* st_mtime and st_ctime, in nanoseconds */
    uint64_t digest;           /* of the first and last bytes; 0 if none was taken */
} MpwcStamp;

static inline MpwcStamp mpwc_stamp_of(const struct stat *status)
{
    const int64_t second = 1000000000;
    return (MpwcStamp){
        status->st_dev, status->st_ino,
        (int64_t)((uint64_t)status->st_mtim.tv_sec * second + (uint64_t)status->st_mtim.tv_nsec),
        (int64_t)((uint64_t)status->st_ctim.tv_sec * second + (uint64_t)status->st_ctim.tv_nsec)};
}
