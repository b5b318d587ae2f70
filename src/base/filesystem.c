#include "base/filesystem.h"

#include <glib.h>
#include <stdint.h>
#include <sys/vfs.h>

/* By number, as <linux/magic.h> lacks those from outside the kernel, and in old versions more. */
static const struct {
    uint32_t type;
    unsigned traits;
} known[] = {
    {0x0000EF53 /* ext2 to ext4 */, MPWC_FS_NODE_LOCAL},
    {0x58465342 /* XFS */, MPWC_FS_NODE_LOCAL},
    {0x9123683E /* btrfs */, MPWC_FS_NODE_LOCAL},
    {0x2FC12FC1 /* ZFS */, MPWC_FS_NODE_LOCAL},
    {0x794C7630 /* overlayfs */, MPWC_FS_NODE_LOCAL},
    {0x01021994 /* tmpfs */, MPWC_FS_NODE_LOCAL | MPWC_FS_IN_MEMORY},
    {0x858458F6 /* ramfs */, MPWC_FS_NODE_LOCAL | MPWC_FS_IN_MEMORY},

    /* The locks of these two keep sizes current. Their users report that mapping is slow. */
    {0x0BD00BD0 /* Lustre */, MPWC_FS_MAPS_BADLY},
    {0x47504653 /* GPFS */, MPWC_FS_MAPS_BADLY},

    {0x00006969 /* NFS */, MPWC_FS_CACHES_SIZES},
    {0xFF534D42 /* CIFS */, MPWC_FS_CACHES_SIZES},
    {0xFE534D42 /* SMB2 */, MPWC_FS_CACHES_SIZES},
    {0x01021997 /* 9P */, MPWC_FS_CACHES_SIZES},
    /* Such as sshfs, GlusterFS, virtiofs and object stores. */
    {0x65735546 /* FUSE */, MPWC_FS_CACHES_SIZES | MPWC_FS_MAPS_BADLY},

    {0x62656572 /* sysfs */, MPWC_FS_ENDS_EARLY},
    {0x50495045 /* pipefs */, MPWC_FS_PIPES},
};

static unsigned traits_of(const struct statfs *status)
{
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
        if (known[i].type == (uint32_t)status->f_type)
            return known[i].traits;
    }
    return 0;
}

unsigned mpwc_fs_traits(int fd)
{
    struct statfs status;
    return fstatfs(fd, &status) == 0 ? traits_of(&status) : MPWC_FS_UNASKED;
}

unsigned mpwc_fs_traits_at(const char *path)
{
    struct statfs status;
    return statfs(path, &status) == 0 ? traits_of(&status) : MPWC_FS_UNASKED;
}
