#include "plan/revalidate.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdint.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Lustre and GPFS are not here: their locks keep sizes current, and an open is dear. */
static bool caches_sizes(uint32_t type)
{
    /* As statfs(2) lists them; older kernel headers lack several. */
    static const uint32_t types[] = {
        0x6969,     /* NFS */
        0xFF534D42, /* CIFS */
        0xFE534D42, /* SMB2 */
        0x65735546, /* FUSE: sshfs, GlusterFS, virtiofs, object stores */
        0x01021997, /* 9P */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (types[i] == type)
            return true;
    }
    return false;
}

bool mpwc_may_be_stale(MpwcMount *mount, const char *directory, const char *name,
                       const struct stat *status)
{
    if (!mount->known || mount->device != status->st_dev) {
        g_autofree char *path = g_strconcat(directory, name, NULL);
        struct statfs system;
        bool known = statfs(path, &system) == 0;
        *mount =
            (MpwcMount){status->st_dev, known, !known || caches_sizes((uint32_t)system.f_type)};
    }
    return mount->caches;
}

bool mpwc_revalidate(const char *path, struct stat *status)
{
    /* Opening is what NFS promises a current size for. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    /* FUSE, and NFS mounted with nocto, must also be told to refresh their cache. This is a hint:
     * a kernel or sandbox without statx() still has the open to go by. */
    (void)statx(fd, "", AT_EMPTY_PATH | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &(struct statx){0});
    int failure = fstat(fd, status) == 0 ? 0 : errno;
    close(fd);
    errno = failure;
    return failure == 0;
}
