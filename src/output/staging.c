#include "output/staging.h"

#include "base/error.h"
#include "base/io.h"
#include "result/layout.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define TRASH_SUFFIX "-trash"

/* Discarding allocates nothing, so that it works in a signal handler and without memory. */
static GMutex lock;
static char staging[PATH_MAX]; /* empty if there is none */
static char trash[PATH_MAX + sizeof TRASH_SUFFIX];
static bool made_here, committed;

GMutexLocker *mpwc_staging_hold(void)
{
    return g_mutex_locker_new(&lock);
}

static void remember(const char *path, bool made)
{
    g_strlcpy(staging, path, sizeof staging);
    g_snprintf(trash, sizeof trash, "%s" TRASH_SUFFIX, staging);
    made_here = made;
}

char *mpwc_staging_create(const char *parent, mode_t mode, GError **error)
{
    g_autofree char *path = g_build_filename(parent, MPWC_STAGING_PREFIX "XXXXXX", NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = mpwc_staging_hold();
    if (g_mkdtemp_full(path, (int)mode) == NULL) {
        mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot write the output here", parent);
        return NULL;
    }
    remember(path, true);
    return g_steal_pointer(&path);
}

/* An NFS client trusts a miss that it has cached until it opens the directory of that name. */
static void revalidate_parents(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_str_equal(parent, path))
        return;
    revalidate_parents(parent);
    int fd = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        close(fd);
}

static void remember_foreign(const char *path)
{
    g_mutex_lock(&lock);
    remember(path, false);
    g_mutex_unlock(&lock);
}

void mpwc_staging_disown(void)
{
    remember_foreign("");
}

bool mpwc_staging_adopt(const char *path, GError **error)
{
    remember_foreign(path);
    if (access(path, W_OK) == 0)
        return true;
    revalidate_parents(path);
    g_autofree char *parent = g_path_get_dirname(path);
    return access(path, W_OK) == 0 ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: not every node sees this directory; put OUTPUT on a shared file system",
                     parent);
}

bool mpwc_staging_can_move(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = mpwc_staging_hold();
    return rename(staging, trash) == 0 && rename(trash, staging) == 0;
}

/* Says whether it removed any. Not with opendir(), which allocates. */
static bool remove_files(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool removed = false;
    alignas(struct dirent64) char entries[4096];
    for (long size; (size = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0;) {
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            removed |= unlinkat(fd, entry->d_name, 0) == 0;
            at += entry->d_reclen;
        }
    }
    close(fd);
    return removed;
}

static void remove_directory(const char *path)
{
    /* A listing may pass over names while others are removed. */
    while (rmdir(path) != 0 && remove_files(path))
        ;
}

static void discard(void)
{
    if (*staging == '\0')
        return;
    /* Without the rename, only the rank that commits knows that no commit is under way; but where
     * there is no room for a new name, there is none for the commit either. */
    if (rename(staging, trash) != 0 && (made_here || errno == ENOSPC || errno == EDQUOT))
        remove_directory(staging);
    /* A rank that loses the race to rename still helps: launchers kill the rest once one has gone.
     */
    remove_directory(trash);
    *staging = '\0';
}

void mpwc_staging_discard(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = mpwc_staging_hold();
    discard();
}

bool mpwc_staging_abandon(void)
{
    g_mutex_lock(&lock);
    if (!committed) {
        discard();
        return true; /* with the lock held, so that no other is made */
    }
    g_mutex_unlock(&lock);
    return false;
}

void mpwc_staging_abandon_now(void)
{
    if (g_mutex_trylock(&lock))
        discard();
}

/* NFS, Lustre and others take no flags. */
static bool flags_unsupported(void)
{
    return errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP;
}

/* How a directory, or a file, is moved where the file system takes no flags. */
typedef struct {
    bool (*to_new)(const char *from, const char *to);
    bool (*swap)(const char *new, const char *old);
} Fallback;

/* It replaces a file, or a directory that is empty, so it cannot harm another's parts. */
static bool rename_plainly(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

static bool swap_directories(const char *a, const char *b)
{
    char aside[sizeof trash];
    g_snprintf(aside, sizeof aside, "%s-old", a);
    if (rename(b, aside) != 0)
        return false;
    bool moved = rename(a, b) == 0;
    int reason = errno;
    (void)rename(aside, moved ? a : b);
    errno = reason;
    return moved;
}

static bool move_file_to_new(const char *from, const char *to)
{
    if (link(from, to) == 0) {
        unlink(from);
        return true;
    }
    /* Object stores have no hard links. */
    struct stat status;
    if (lstat(to, &status) != 0)
        return rename_plainly(from, to);
    errno = EEXIST;
    return false;
}

/* A second link keeps the old file, so that the swap can be undone. */
static bool swap_files(const char *a, const char *b)
{
    char aside[sizeof trash];
    g_snprintf(aside, sizeof aside, "%s-old", a);
    bool kept = link(b, aside) == 0;
    if (rename(a, b) != 0)
        return false;
    if (kept)
        (void)rename(aside, a);
    return true;
}

static bool move(const Fallback *fallback, const char *from, const char *to, bool swap)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, swap ? RENAME_EXCHANGE : RENAME_NOREPLACE) ==
               0 ||
           (flags_unsupported() && (swap ? fallback->swap : fallback->to_new)(from, to));
}

bool mpwc_staging_commit(const char *file, const char *target, bool replace, GError **error)
{
    static const Fallback for_directories = {rename_plainly, swap_directories};
    static const Fallback for_files = {move_file_to_new, swap_files};
    const Fallback *fallback = file != NULL ? &for_files : &for_directories;
    const char *source = file != NULL ? file : staging;
    g_autofree char *parent = g_path_get_dirname(target);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = mpwc_staging_hold();
    if (!mpwc_sync_directory(staging) || !move(fallback, source, target, replace)) {
        if (errno == EEXIST || errno == ENOTEMPTY)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: another job has written it in the meantime", target);
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", target);
    }
    committed = mpwc_sync_directory(parent);
    if (!committed) {
        mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", parent);
        move(fallback, replace ? source : target, replace ? target : source, replace);
    }
    discard();
    return committed;
}
