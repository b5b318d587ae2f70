/* Questions about places that are to be written, and who may use them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/stat.h>

static inline bool mpwc_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A copy without trailing slashes, or a last "." that nothing could be renamed to. */
char *mpwc_path_trim(const char *path);

/* The nearest name above `path` that exists. */
char *mpwc_path_existing_parent(const char *path);

/* The absolute path, free of links, of the file that writing to `path` would reach or make. */
char *mpwc_path_resolve(const char *path);

/* Whether `path` is `directory` or lies below it. Both must be resolved. */
bool mpwc_path_is_within(const char *path, const char *directory);

/* Nothing can be renamed to such a path. It must be resolved. */
bool mpwc_path_is_mount_point(const char *path);

/* Also for root, if its mode lets nobody write. */
bool mpwc_path_is_read_only(const char *path);

/* Gives `path` the group, mode and ACL of `model`; as root, its owner too. Sets errno if it fails.
 * Allocates nothing. */
bool mpwc_path_copy_access(const char *model, const char *path);
