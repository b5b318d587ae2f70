/* What Linux tells of a process in /proc. A process may end at any time, or hide its files. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

/* Stands for this process, whose own number may be of another namespace than /proc. */
#define MPWC_PROC_SELF 0

/* One of its files, and then a NUL; or NULL. Sets *size, unless that is NULL. */
char *mpwc_proc_read(int64_t pid, const char *name, size_t *size);

/* The number on a line of that file, other than the first, that starts with `key`; or -1. */
int64_t mpwc_proc_number(int64_t pid, const char *name, const char *key);

/* Not positive if it has none, or if that cannot be told. */
int64_t mpwc_proc_parent(int64_t pid);

/* As fstat() would in that process. */
bool mpwc_proc_fstat(int64_t pid, int fd, struct stat *status);
