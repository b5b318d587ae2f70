#include "plan/revalidate.h"

#include "base/filesystem.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdint.h>
#include <unistd.h>

bool mpwc_may_be_stale(MpwcMount *mount, const char *directory, const char *name,
                       const struct stat *status)
{
    if (!mount->known || mount->device != status->st_dev) {
        g_autofree char *path = g_strconcat(directory, name, NULL);
        const unsigned traits = mpwc_fs_traits_at(path);
        const bool known = !(traits & MPWC_FS_UNASKED);
        *mount = (MpwcMount){status->st_dev, known, !known || (traits & MPWC_FS_CACHES_SIZES)};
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
