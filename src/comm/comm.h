/* The ranks of a job. Only comm/ knows MPI. A job of one rank never starts it, and every call here
 * then does the obvious local thing.
 *
 * Waiting ranks sleep, so that they do not take the CPU from working ones. MPI's own failures abort
 * the job. Wherever a function has `GError **error` and says that it agrees, a set *error on entry
 * means that this rank has failed. */
#pragma once

#include "base/buffer.h"
#include "base/io.h"

typedef struct MpwcComm MpwcComm;

/* Names the MPI that mpwc was built with, and so the launcher that it needs. */
extern const char mpwc_comm_library[];

/* Collective. Fails if the launcher and the MPI library do not match. */
MpwcComm *mpwc_comm_new(GError **error);
/* Collective. */
void mpwc_comm_free(MpwcComm *comm);
/* Ends every rank at once. The last resort, as launchers add messages of their own. */
_Noreturn void mpwc_comm_abort(MpwcComm *comm, int status);

uint32_t mpwc_comm_rank(const MpwcComm *comm);
uint32_t mpwc_comm_size(const MpwcComm *comm);
/* How many ranks share this node. */
uint32_t mpwc_comm_node_size(const MpwcComm *comm);
/* Whether a launcher, even of one rank, stands between this process and the user's terminal. */
bool mpwc_comm_is_launched(const MpwcComm *comm);

/* Collective. Succeeds on all ranks or on none; then all have the error of the lowest rank that has
 * a reason of its own, with that rank's host if the job has several. */
bool mpwc_comm_agree(MpwcComm *comm, GError **error);

/* Collective. Replaces each value with its sum over all ranks. */
void mpwc_comm_sum(MpwcComm *comm, uint64_t *values, size_t n);
/* Collective. Replaces every rank's bytes with those of rank 0. */
void mpwc_comm_broadcast(MpwcComm *comm, MpwcBuffer *bytes);
/* Collective. On rank 0, appends every rank's bytes to `all`, in rank order; under 2 GiB in all. */
void mpwc_comm_gather(MpwcComm *comm, MpwcBytes mine, MpwcBuffer *all);

/* Between two different ranks; any size. Receiving replaces the buffer's bytes, and ticks the
 * watcher while it waits, taking no notice of the answer. */
void mpwc_comm_send(MpwcComm *comm, uint32_t to, MpwcBytes bytes);
void mpwc_comm_receive(MpwcComm *comm, uint32_t from, MpwcBuffer *bytes, MpwcWatcher watcher);

/* Collective, for two ranks or more. Tells each rank how many bytes it is about to get, and returns
 * the OR of all ranks' flags. */
uint32_t mpwc_comm_announce(MpwcComm *comm, uint32_t flags, const uint32_t *outgoing,
                            uint32_t *incoming);
/* Collective, after an announcement. Rank r's bytes are at r * stride in both buffers. */
void mpwc_comm_alltoallv(MpwcComm *comm, size_t stride, const uint8_t *outboxes,
                         const uint32_t *outgoing, uint8_t *inboxes, const uint32_t *incoming);
