/* What mpwc has to know about each type of file system, in one table. */
#pragma once

typedef enum {
    MPWC_FS_UNASKED = 1 << 0,      /* statfs() failed, and so no other trait is set */
    MPWC_FS_NODE_LOCAL = 1 << 1,   /* no other node sees it */
    MPWC_FS_IN_MEMORY = 1 << 2,    /* its files take up memory */
    MPWC_FS_CACHES_SIZES = 1 << 3, /* stat() may not show what another node has just written */
    MPWC_FS_MAPS_BADLY = 1 << 4,   /* mmap() is slow, or may be refused */
    MPWC_FS_ENDS_EARLY = 1 << 5,   /* its files end before their stated size */
    MPWC_FS_PIPES = 1 << 6,        /* it holds the pipes that have no name */
} MpwcFsTrait;

/* Each gives the MpwcFsTrait flags of the file system that holds a file; none for other types. */
unsigned mpwc_fs_traits(int fd);
unsigned mpwc_fs_traits_at(const char *path);
