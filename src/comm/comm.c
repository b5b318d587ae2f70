#include "comm/internal.h"

#include "base/error.h"

#include <sched.h>

/* Most waits within an exchange are shorter than this, and a sleep would overshoot them. */
#define SPIN_US          300
#define LONGEST_SLEEP_US 2000

#define MESSAGE_BYTES ((size_t)1 << 30)

uint32_t mpwc_comm_rank(const MpwcComm *comm)
{
    return comm->rank;
}

uint32_t mpwc_comm_size(const MpwcComm *comm)
{
    return comm->size;
}

uint32_t mpwc_comm_node_size(const MpwcComm *comm)
{
    return comm->node_size;
}

bool mpwc_comm_is_launched(const MpwcComm *comm)
{
    return comm->launched;
}

void mpwc_comm_pause(int64_t since)
{
    int64_t waited = g_get_monotonic_time() - since;
    if (waited < SPIN_US)
        sched_yield();
    else
        g_usleep((gulong)MIN(waited / 16, LONGEST_SLEEP_US));
}

static void wait_watching(MPI_Request *request, MpwcWatcher watcher)
{
    int64_t since = g_get_monotonic_time();
    for (int done;; mpwc_comm_pause(since)) {
        MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (done)
            return;
        mpwc_watcher_tick(watcher, 0, NULL);
    }
}

static void wait_for(MPI_Request *request)
{
    wait_watching(request, (MpwcWatcher){0});
}

/* The one place where sizes become MPI's int. */
static int narrow(size_t size)
{
    g_assert(size <= INT_MAX);
    return (int)size;
}

static void broadcast_from(MpwcComm *comm, int root, MpwcBuffer *bytes)
{
    MPI_Request request;
    uint64_t size = bytes->size;
    MPI_Ibcast(&size, 1, MPI_UINT64_T, root, comm->world, &request);
    wait_for(&request);
    if (root != (int)comm->rank) {
        bytes->size = 0;
        mpwc_buffer_reserve(bytes, size);
        bytes->size = size;
    }
    for (size_t at = 0; at < size; at += MESSAGE_BYTES) {
        MPI_Ibcast(bytes->data + at, narrow(MIN(size - at, MESSAGE_BYTES)), MPI_BYTE, root,
                   comm->world, &request);
        wait_for(&request);
    }
}

void mpwc_comm_broadcast(MpwcComm *comm, MpwcBuffer *bytes)
{
    if (comm->size > 1)
        broadcast_from(comm, 0, bytes);
}

bool mpwc_comm_agree(MpwcComm *comm, GError **error)
{
    if (comm->size == 1)
        return *error == NULL;
    /* Ranks that were merely stopped come after all that have a reason. */
    const int size = (int)comm->size;
    int first = 2 * size;
    if (*error != NULL)
        first = (int)comm->rank + ((*error)->code == MPWC_ERROR_STOPPED ? size : 0);
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm->world, &request);
    wait_for(&request);
    if (first == 2 * size)
        return true;

    g_auto(MpwcBuffer) reason = {0};
    if (*error != NULL) {
        mpwc_buffer_append_byte(&reason, (uint8_t)(*error)->code);
        g_autofree char *message =
            comm->node_size < comm->size && (*error)->code != MPWC_ERROR_USAGE
                ? g_strdup_printf("%s (on %s)", (*error)->message, g_get_host_name())
                : g_strdup((*error)->message);
        mpwc_buffer_append(&reason, message, strlen(message) + 1);
        g_clear_error(error);
    }
    broadcast_from(comm, first % size, &reason);
    g_assert(reason.size > 1);
    return mpwc_fail(error, reason.data[0], "%s", (const char *)reason.data + 1);
}

void mpwc_comm_sum(MpwcComm *comm, uint64_t *values, size_t n)
{
    if (comm->size == 1)
        return;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, narrow(n), MPI_UINT64_T, MPI_SUM, comm->world, &request);
    wait_for(&request);
}

void mpwc_comm_gather(MpwcComm *comm, MpwcBytes mine, MpwcBuffer *all)
{
    if (comm->size == 1) {
        mpwc_buffer_append(all, mine.data, mine.size);
        return;
    }
    int size = narrow(mine.size), *sizes = comm->scratch, *offsets = sizes + comm->size;
    MPI_Request request;
    MPI_Igather(&size, 1, MPI_INT, sizes, 1, MPI_INT, 0, comm->world, &request);
    wait_for(&request);
    size_t total = 0;
    for (uint32_t rank = 0; comm->rank == 0 && rank < comm->size; rank++) {
        offsets[rank] = narrow(total);
        total += (size_t)sizes[rank];
    }
    MPI_Igatherv(mine.data, size, MPI_BYTE, mpwc_buffer_reserve(all, total), sizes, offsets,
                 MPI_BYTE, 0, comm->world, &request);
    wait_for(&request);
    all->size += total;
}

void mpwc_comm_send(MpwcComm *comm, uint32_t to, MpwcBytes bytes)
{
    MPI_Request request;
    uint64_t size = bytes.size;
    MPI_Isend(&size, 1, MPI_UINT64_T, (int)to, 0, comm->world, &request);
    wait_for(&request);
    for (size_t at = 0; at < size; at += MESSAGE_BYTES) {
        MPI_Isend(bytes.data + at, narrow(MIN(size - at, MESSAGE_BYTES)), MPI_BYTE, (int)to, 0,
                  comm->world, &request);
        wait_for(&request);
    }
}

void mpwc_comm_receive(MpwcComm *comm, uint32_t from, MpwcBuffer *bytes, MpwcWatcher watcher)
{
    MPI_Request request;
    uint64_t size;
    MPI_Irecv(&size, 1, MPI_UINT64_T, (int)from, 0, comm->world, &request);
    wait_watching(&request, watcher);
    bytes->size = 0;
    mpwc_buffer_reserve(bytes, size);
    bytes->size = size;
    for (size_t at = 0; at < size; at += MESSAGE_BYTES) {
        MPI_Irecv(bytes->data + at, narrow(MIN(size - at, MESSAGE_BYTES)), MPI_BYTE, (int)from, 0,
                  comm->world, &request);
        wait_for(&request);
    }
}

uint32_t mpwc_comm_announce(MpwcComm *comm, uint32_t flags, const uint32_t *outgoing,
                            uint32_t *incoming)
{
    const size_t ranks = comm->size;
    int *told = comm->scratch, *heard = told + 2 * ranks;
    for (size_t rank = 0; rank < ranks; rank++) {
        told[2 * rank] = narrow(outgoing[rank]);
        told[2 * rank + 1] = (int)flags;
    }
    MPI_Request request;
    MPI_Ialltoall(told, 2, MPI_INT, heard, 2, MPI_INT, comm->world, &request);
    wait_for(&request);
    for (size_t rank = 0; rank < ranks; rank++) {
        incoming[rank] = (uint32_t)heard[2 * rank];
        flags |= (uint32_t)heard[2 * rank + 1];
    }
    return flags;
}

void mpwc_comm_alltoallv(MpwcComm *comm, size_t stride, const uint8_t *outboxes,
                         const uint32_t *outgoing, uint8_t *inboxes, const uint32_t *incoming)
{
    int *offsets = comm->scratch;
    for (size_t rank = 0; rank < comm->size; rank++)
        offsets[rank] = narrow(rank * stride);
    /* This call spins, but the announcement has shown that every rank is here. */
    MPI_Alltoallv(outboxes, (const int *)outgoing, offsets, MPI_BYTE, inboxes,
                  (const int *)incoming, offsets, MPI_BYTE, comm->world);
}
