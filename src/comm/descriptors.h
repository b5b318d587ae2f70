/* Names that stand for a descriptor, which a launcher may lose, replace or damage. All local. */
#pragma once

#include "comm/launch.h"

/* The descriptor that a path or file: URI stands for, even through links: 0 for "-" and /dev/stdin,
 * N for /dev/fd/N and /proc/self/fd/N, INT_MAX for those directories and globs in them. Else -1. */
int mpwc_descriptor_named(const char *name);

/* For other ranks: whether standard input is an unnamed pipe that is not the launcher's. */
bool mpwc_launch_has_own_pipe(const MpwcLaunch *launch);

/* For rank 0. Each fails if the name would not mean here what it meant to the launcher's user.
 * Where only a short standard input arrives whole, waits until it has ended or is too long. */
MPWC_CHECKED bool mpwc_launch_check_read(const MpwcLaunch *launch, const char *name,
                                         GError **error);
MPWC_CHECKED bool mpwc_launch_check_write(const MpwcLaunch *launch, const char *name,
                                          GError **error);
