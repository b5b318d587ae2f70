/* Small jobs on files. Each leaves errno set when it fails. */
#pragma once

#include "base/bytes.h"

#include <sys/types.h>

/* Writes all the bytes, however many calls that takes. */
bool mpwc_write_all(int fd, MpwcBytes bytes);

/* At most `limit` bytes from the start of a file, and then a NUL. NULL on failure. */
char *mpwc_read_start(const char *path, size_t limit);

/* Opens a file in `directory` that has no name, and so ends with the process. -1 on failure. */
int mpwc_open_unnamed(const char *directory);

/* Flushes a file to disk and closes it, whether or not that works. */
bool mpwc_sync_and_close(int fd);

/* Flushes its entries to disk. Succeeds for one that may be written but not read. */
bool mpwc_sync_directory(const char *path);

/* Writes, flushes and closes. `fd` may be the -1 of an open() that failed. */
bool mpwc_write_and_close(int fd, MpwcBytes bytes);

/* The names in a directory, sorted, without "." and "..". NULL on failure. */
GPtrArray *mpwc_directory_names(const char *path);
