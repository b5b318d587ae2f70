#include "output/directory.h"

#include "base/error.h"
#include "base/io.h"
#include "base/layout.h"
#include "output/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

static bool check_replaceable(const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = mpwc_directory_names(path);
    if (names == NULL)
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: --overwrite will not replace it",
                               path);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *file = g_build_filename(path, name, NULL);
        if (!(mpwc_is_part_name(name) || mpwc_is_marker_name(name)) ||
            g_file_test(file, G_FILE_TEST_IS_DIR))
            return mpwc_fail(
                error, MPWC_ERROR_FAILED,
                "%s: --overwrite will not replace it, as '%s' in it is not from a word "
                "count; choose another OUTPUT",
                path, name);
    }
    return true;
}

static bool is_mount_point(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat inner, outer;
    return stat(path, &inner) == 0 && stat(parent, &outer) == 0 && inner.st_dev != outer.st_dev;
}

char *mpwc_directory_check(const char *name, bool overwrite, GError **error)
{
    /* Drops trailing slashes, and a last "." that no directory could be renamed to. */
    g_autofree char *path = g_strdup(name);
    for (size_t n = strlen(path);
         n > 1 && (path[n - 1] == '/' || (path[n - 1] == '.' && path[n - 2] == '/'));)
        path[--n] = '\0';

    struct stat status;
    if (lstat(path, &status) != 0) {
        if (errno == ENOENT)
            return g_steal_pointer(&path);
        mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", name);
        return NULL;
    }
    if (!overwrite) {
        mpwc_fail(error, MPWC_ERROR_FAILED,
                  "%s: it already exists; choose another OUTPUT, or give --overwrite", name);
        return NULL;
    }
    if (!check_replaceable(path, error))
        return NULL;
    /* For a link, the directory is replaced and the link kept. */
    g_autofree char *real = realpath(path, NULL);
    if (real != NULL && !is_mount_point(real))
        return g_steal_pointer(&real);
    mpwc_fail(error, MPWC_ERROR_FAILED, "%s: it cannot be renamed; choose a directory inside it",
              name);
    return NULL;
}

static bool make_directory(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) || g_str_equal(path, parent))
        return true;
    return make_directory(parent) && (mkdir(path, 0777) == 0 || errno == EEXIST) &&
           mpwc_sync_directory(parent);
}

char *mpwc_directory_stage(const char *target, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(target);
    if (make_directory(parent))
        return mpwc_staging_create(parent, error);
    mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot make this directory", parent);
    return NULL;
}

bool mpwc_directory_commit(const char *staging, const char *target, bool overwrite, GError **error)
{
    g_autofree char *success = g_build_filename(staging, MPWC_SUCCESS_NAME, NULL);
    int fd = open(success, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || !mpwc_sync_and_close(fd))
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s/" MPWC_SUCCESS_NAME, target);
    bool replace = overwrite && g_file_test(target, G_FILE_TEST_EXISTS);
    return (!replace || check_replaceable(target, error)) &&
           mpwc_staging_commit(target, replace, error);
}
