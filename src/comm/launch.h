/* What the environment says about how this process was started. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t rank, size; /* 0 of 1 without a launcher; size 0 if only MPI can tell */
    bool one_node;       /* known to be so */
    bool has_pmi;        /* whether the launcher offers MPI any way to find the other ranks */
} MpwcLaunch;

MpwcLaunch mpwc_launch_detect(void);

/* Sets the error for a launcher whose processes cannot find each other. All but the first get
 * MPWC_ERROR_STOPPED, so that the remedy is printed once. */
bool mpwc_launch_refuse(const MpwcLaunch *launch, GError **error);

/* For ranks other than 0. srun gives every rank a copy of standard input, and stalls them all
 * unless each reads it; closing it is not enough. */
void mpwc_launch_discard_stdin(void);

/* The value of an environment variable, if that is a number; otherwise 0. */
uint64_t mpwc_env_number(const char *name);
