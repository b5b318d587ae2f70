/* The INPUT that each file lies under, its root, for --by dir.
 *
 * That is the nearest above it, and each match of a glob is an INPUT. A file that is named outright
 * is its own root, unless "/./" in its path marks another: so a list can keep its files' roots. */
#pragma once

#include "base/buffer.h"

typedef struct MpwcRoots MpwcRoots;

MpwcRoots *mpwc_roots_new(void);
void mpwc_roots_free(MpwcRoots *roots);

/* For each INPUT. Does nothing if `roots` is NULL. */
void mpwc_roots_add(MpwcRoots *roots, const char *path, bool is_directory);

/* How many bytes of a listed path name its root. 0 if `roots` is NULL. */
uint32_t mpwc_roots_find(const MpwcRoots *roots, const char *path);

/* The path of a listed file, such that it has the same root when it is named outright. */
char *mpwc_roots_mark(const MpwcRoots *roots, const char *path);

/* Appends the path of the first directory below the root that holds the file or, if there is none,
 * of the file's own directory. */
void mpwc_first_directory(const char *path, uint32_t root, MpwcBuffer *directory);
