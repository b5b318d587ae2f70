#include "output/staging.h"

#include "base/error.h"
#include "base/io.h"
#include "base/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static GMutex lock;
static char *staging;
static bool committed;

static void remember(const char *path)
{
    g_free(staging);
    staging = g_strdup(path);
}

char *mpwc_staging_create(const char *parent, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *path = g_build_filename(parent, MPWC_STAGING_PREFIX "XXXXXX", NULL);
    if (g_mkdtemp_full(path, 0777) == NULL) {
        mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot write the output here", parent);
        return NULL;
    }
    remember(path);
    return g_steal_pointer(&path);
}

bool mpwc_staging_adopt(const char *path, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    remember(path);
    if (path == NULL || access(path, W_OK) == 0)
        return true;
    g_autofree char *parent = g_path_get_dirname(path);
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: not every node sees this directory; put OUTPUT on a shared file system",
                     parent);
}

static void remove_directory(const char *path)
{
    g_autoptr(GPtrArray) names = mpwc_directory_names(path);
    for (guint i = 0; names != NULL && i < names->len; i++) {
        g_autofree char *file = g_build_filename(path, names->pdata[i], NULL);
        unlink(file);
    }
    rmdir(path);
}

static void discard(void)
{
    g_autofree char *doomed = staging != NULL ? g_strconcat(staging, "-trash", NULL) : NULL;
    if (doomed == NULL)
        return;
    /* Where there is no room for the new name, there is none for the commit either. A rank that
     * loses the race to rename still helps: launchers kill the rest once one rank has gone. */
    bool stuck = rename(staging, doomed) != 0 && (errno == ENOSPC || errno == EDQUOT);
    remove_directory(stuck ? staging : doomed);
    remember(NULL);
}

void mpwc_staging_discard(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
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

/* NFS, Lustre and others take no flags. */
static bool flags_unsupported(void)
{
    return errno == EINVAL || errno == ENOSYS || errno == EOPNOTSUPP;
}

static bool rename_to_new(const char *from, const char *to)
{
    /* Plain rename() replaces only an empty directory, so it too cannot harm another's result. */
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0 ||
           (flags_unsupported() && rename(from, to) == 0);
}

static bool swap(const char *a, const char *b)
{
    if (renameat2(AT_FDCWD, a, AT_FDCWD, b, RENAME_EXCHANGE) == 0)
        return true;
    g_autofree char *aside = g_strconcat(a, "-old", NULL);
    if (!flags_unsupported() || rename(b, aside) != 0)
        return false;
    bool moved = rename(a, b) == 0;
    int reason = errno;
    (void)rename(aside, moved ? a : b);
    errno = reason;
    return moved;
}

bool mpwc_staging_commit(const char *target, bool replace, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *parent = g_path_get_dirname(staging);
    bool (*move)(const char *, const char *) = replace ? swap : rename_to_new;
    if (!mpwc_sync_directory(staging) || !move(staging, target)) {
        if (errno == EEXIST || errno == ENOTEMPTY)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: another job has written it in the meantime", target);
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", target);
    }
    committed = mpwc_sync_directory(parent);
    if (!committed) {
        mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", parent);
        replace ? swap(staging, target) : rename_to_new(target, staging);
    }
    discard();
    return committed;
}
