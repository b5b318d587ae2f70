#include "output/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

#define LINKS_LIMIT 40 /* as in Linux */
#define ACL_NAME    "system.posix_acl_access"

#ifndef STATX_ATTR_MOUNT_ROOT
#define STATX_ATTR_MOUNT_ROOT 0x2000 /* from Linux 5.8 */
#endif

char *mpwc_path_trim(const char *path)
{
    size_t n = strlen(path);
    while (n > 1 && (path[n - 1] == '/' || (path[n - 1] == '.' && path[n - 2] == '/')))
        n--;
    return g_strndup(path, n);
}

char *mpwc_path_existing_parent(const char *path)
{
    g_autofree char *trimmed = mpwc_path_trim(path), *parent = g_path_get_dirname(trimmed);
    struct stat status;
    if (lstat(parent, &status) == 0 || g_str_equal(parent, trimmed))
        return g_steal_pointer(&parent);
    return mpwc_path_existing_parent(parent);
}

static char *resolve(const char *path, unsigned *links)
{
    char *real = realpath(path, NULL);
    if (real != NULL)
        return real;
    g_autofree char *trimmed = mpwc_path_trim(path), *parent = g_path_get_dirname(trimmed);
    if (g_str_equal(parent, trimmed))
        return g_steal_pointer(&parent);
    g_autofree char *link = *links < LINKS_LIMIT ? g_file_read_link(trimmed, NULL) : NULL;
    if (link != NULL) {
        g_autofree char *next = g_build_filename(*link == '/' ? "" : parent, link, NULL);
        ++*links;
        return resolve(next, links);
    }
    g_autofree char *above = resolve(parent, links), *name = g_path_get_basename(trimmed);
    return g_path_is_absolute(above) ? g_canonicalize_filename(name, above)
                                     : g_steal_pointer(&trimmed);
}

char *mpwc_path_resolve(const char *path)
{
    unsigned links = 0;
    return resolve(path, &links);
}

bool mpwc_path_is_within(const char *path, const char *directory)
{
    size_t n = strlen(directory);
    return strncmp(path, directory, n) == 0 && (path[n] == '\0' || path[n] == '/');
}

bool mpwc_path_is_mount_point(const char *path)
{
    struct statx extended;
    if (statx(AT_FDCWD, path, 0, 0, &extended) == 0 &&
        (extended.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0)
        return true;
    /* On overlayfs, only directories have the device of their mount. */
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat inner, outer;
    return stat(path, &inner) == 0 && S_ISDIR(inner.st_mode) && stat(parent, &outer) == 0 &&
           inner.st_dev != outer.st_dev;
}

bool mpwc_path_is_read_only(const char *path)
{
    struct stat status;
    return access(path, W_OK) != 0 ||
           (stat(path, &status) == 0 && (status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0);
}

/* With an ACL, the group's bits of the mode are a mask: alone, they would let the group in. */
static bool copy_acl(const char *model, const char *path)
{
    char acl[XATTR_SIZE_MAX];
    ssize_t size = getxattr(model, ACL_NAME, acl, sizeof acl);
    if (size > 0)
        return setxattr(path, ACL_NAME, acl, (size_t)size, 0) == 0;
    return getxattr(path, ACL_NAME, NULL, 0) <= 0 || removexattr(path, ACL_NAME) == 0;
}

bool mpwc_path_copy_access(const char *model, const char *path)
{
    struct stat wanted, found;
    if (stat(model, &wanted) != 0 || stat(path, &found) != 0)
        return false;
    /* Only what differs is set, as some file systems have one owner and mode, and refuse any. */
    uid_t owner = geteuid() == 0 ? wanted.st_uid : found.st_uid;
    if ((owner != found.st_uid || wanted.st_gid != found.st_gid) &&
        chown(path, owner, wanted.st_gid) != 0)
        return false;
    return copy_acl(model, path) && stat(path, &found) == 0 &&
           (wanted.st_mode == found.st_mode || chmod(path, wanted.st_mode & ALLPERMS) == 0);
}
