/* What the environment says about how this process was started. */
#pragma once

#include "base/error.h"

#include <stdint.h>

/* How far a launcher can be trusted to forward standard input to rank 0. */
typedef enum {
    MPWC_STDIN_INTACT,
    MPWC_STDIN_UNTIL_FULL, /* until its pipe to rank 0 fills */
    MPWC_STDIN_LOSSY,
} MpwcStdinForwarding;

typedef struct {
    uint32_t rank, size; /* 0 of 1 without a launcher; size 0 if only MPI can tell */
    uint32_t node_size;  /* 0 if unknown */
    bool launched;
    bool has_pmi;            /* whether the launcher offers MPI any way to find the other ranks */
    bool closes_descriptors; /* known to pass on none but the standard three */
    bool feeds_one_rank;     /* known to give the others no pipe as standard input */
    bool mixes_streams;      /* may move the start of a line from a rank's stdout to its stderr */
    MpwcStdinForwarding forwarding;
} MpwcLaunch;

/* Call it before MPI starts, which changes the environment. */
MpwcLaunch mpwc_launch_detect(void);

/* Fails if the launcher started several processes, and yet MPI finds this one alone. */
MPWC_CHECKED bool mpwc_launch_check_size(const MpwcLaunch *launch, uint32_t mpi_size,
                                         GError **error);
/* True in one of the processes for which that check fails, so that the remedy is printed once. */
bool mpwc_launch_is_speaker(const MpwcLaunch *launch);

/* For ranks other than 0. srun gives every rank a copy of standard input, and stalls them all
 * unless each reads it; closing it is not enough. */
void mpwc_launch_discard_stdin(void);

/* The value of an environment variable, if that is a number; otherwise 0. */
uint64_t mpwc_env_number(const char *name);
