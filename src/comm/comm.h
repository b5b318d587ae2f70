/* The ranks of a job. Only comm/ knows MPI. A job of one rank never starts it, and every call here
 * then does the obvious local thing.
 *
 * Waiting ranks sleep, so that they do not take the CPU from working ones. MPI's own failures abort
 * the job. */
#pragma once

#include "comm/launch.h"
#include "comm/transport.h"

typedef struct MpwcComm MpwcComm;

/* Names the MPI that mpwc was built with, and so the launcher that it needs. */
extern const char mpwc_comm_library[];
/* What the MPI that it runs with calls itself, such as "Open MPI v4.1.4". */
char *mpwc_comm_version(void);

/* Collective. Fails if the launcher and the MPI library do not match. */
MPWC_CHECKED MpwcComm *mpwc_comm_new(const MpwcLaunch *launch, GError **error);
/* Collective. */
void mpwc_comm_free(MpwcComm *comm);
/* Ends every rank at once. The last resort, as launchers add messages of their own. */
_Noreturn void mpwc_comm_abort(MpwcComm *comm, int status);

uint32_t mpwc_comm_rank(const MpwcComm *comm);
uint32_t mpwc_comm_size(const MpwcComm *comm);
/* How many ranks share this node. */
uint32_t mpwc_comm_node_size(const MpwcComm *comm);
/* As it was before MPI started. */
const MpwcLaunch *mpwc_comm_launch(const MpwcComm *comm);
/* Whether a launcher, even of one rank, stands between this process and the user's terminal. */
bool mpwc_comm_is_launched(const MpwcComm *comm);

/* A rank has one failure, its first, and nothing clears it: from then on every agreement fails. */

/* Takes the outcome of local work, and the error if there is one. */
void mpwc_comm_keep_failure(MpwcComm *comm, bool succeeded, GError **error);
/* NULL unless this rank has failed, or has learned by an agreement that another has. */
const GError *mpwc_comm_failure(const MpwcComm *comm);
/* Collective. Records the outcome, and succeeds if no rank has ever failed. Otherwise all get the
 * error of the lowest that has, with that rank's host if the job has several. */
MPWC_CHECKED bool mpwc_comm_agree(MpwcComm *comm, bool succeeded, GError **error);

/* Collective. The least of all ranks' values. */
uint64_t mpwc_comm_min(MpwcComm *comm, uint64_t value);
/* Collective. Replaces each value with its sum over all ranks. */
void mpwc_comm_sum(MpwcComm *comm, uint64_t *values, size_t n);
/* Collective. Replaces each value with its greatest on any rank. */
void mpwc_comm_max(MpwcComm *comm, uint64_t *values, size_t n);
/* Collective. Replaces every rank's bytes with those of rank 0. */
void mpwc_comm_broadcast(MpwcComm *comm, MpwcBuffer *bytes);
/* Collective. On rank 0, appends every rank's bytes to `all`, in rank order; under 2 GiB in all. */
void mpwc_comm_gather(MpwcComm *comm, MpwcBytes mine, MpwcBuffer *all);

/* Belongs to the comm. Its collectives and those above may overlap in any order. */
MpwcTransport *mpwc_comm_transport(MpwcComm *comm);

/* Between two polls: yields at first, and sleeps ever longer once `since` is some time ago. */
void mpwc_comm_pause(int64_t since);
