#include "stream/stamp.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/filesystem.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define DIGEST_BYTES ((size_t)4096)

/* An append sets the file's time a moment before its size. */
#define APPEND_US 20000

/* Sets errno, to 0 if the file is shorter. */
static bool take_digest(int fd, uint64_t size, uint64_t *digest)
{
    uint8_t ends[2 * DIGEST_BYTES];
    const size_t wanted = MIN(size, sizeof ends), head = MIN(size, DIGEST_BYTES);
    for (size_t at = 0; at < wanted;) {
        errno = 0;
        ssize_t got = at < head ? pread(fd, ends + at, head - at, (off_t)at)
                                : pread(fd, ends + at, wanted - at, (off_t)(size - wanted + at));
        if (got <= 0 && errno != EINTR)
            return false;
        at += (size_t)MAX(got, 0);
    }
    *digest = mpwc_bytes_hash((MpwcBytes){ends, wanted}, 0) | 1;
    return true;
}

void mpwc_stamp_deepen(const char *path, uint64_t *size, MpwcStamp *stamp)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    struct stat status;
    uint64_t digest;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
        take_digest(fd, (uint64_t)status.st_size, &digest)) {
        *size = (uint64_t)status.st_size;
        *stamp = mpwc_stamp_of(&status);
        stamp->digest = digest;
    }
    close(fd);
}

/* Never MPWC_ERROR_INPUT: what was counted of this file can no longer be trusted. */
static bool fail_changed(const char *how, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "it %s after it was listed; count it when nothing else is writing it", how);
}

static bool fail_unknown(GError **error)
{
    return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "cannot tell whether it has changed");
}

static bool is_touched(const struct stat *status, uint64_t size, const MpwcStamp *stamp)
{
    return (uint64_t)status->st_size == size && mpwc_stamp_of(status).modified != stamp->modified;
}

bool mpwc_stamp_check(int fd, uint64_t size, const MpwcStamp *stamp, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return fail_unknown(error);
    if (is_touched(&status, size, stamp)) {
        g_usleep(APPEND_US);
        if (fstat(fd, &status) != 0)
            return fail_unknown(error);
    }
    const MpwcStamp now = mpwc_stamp_of(&status);
    const bool grew = (uint64_t)status.st_size > size;
    if ((uint64_t)status.st_size == size && now.modified == stamp->modified &&
        now.changed == stamp->changed)
        return true;
    /* Another node has its own device numbers, and with some file systems its own inodes too. */
    if (now.device == stamp->device && now.inode != stamp->inode)
        return fail_changed("was replaced", error);
    if ((uint64_t)status.st_size < size)
        return fail_changed("shrank", error);
    if (is_touched(&status, size, stamp))
        return fail_changed(now.device == stamp->device && now.inode == stamp->inode
                                ? "was written to, or touched,"
                                : "was copied to this node without its time (cp -p keeps it), or "
                                  "was written to",
                            error);
    if (grew && size > 0 && stamp->digest == 0)
        return fail_changed("grew, as only the most recently modified inputs may,", error);
    /* It has grown, or only its owner, mode or links have changed, or so it is made to look. */
    uint64_t digest = 0;
    if (stamp->digest != 0 && !take_digest(fd, size, &digest))
        return errno == 0 ? fail_changed("shrank", error) : fail_unknown(error);
    return digest == stamp->digest || fail_changed("was rewritten", error);
}

uint32_t mpwc_stamp_node(void)
{
    return g_str_hash(g_get_host_name()) | 1U << 31;
}

void mpwc_stamp_adopt_copy(int fd, uint64_t size, MpwcStamp *stamp)
{
    struct stat status;
    uint64_t digest = 0;
    if (fstat(fd, &status) != 0 || (uint64_t)status.st_size != size ||
        mpwc_stamp_of(&status).changed == stamp->changed ||
        !(mpwc_fs_traits(fd) & MPWC_FS_NODE_LOCAL) ||
        (size > 0 && !(take_digest(fd, size, &digest) && digest == stamp->digest)))
        return;
    *stamp = mpwc_stamp_of(&status);
    stamp->digest = digest;
}
