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

const MpwcLaunch *mpwc_comm_launch(const MpwcComm *comm)
{
    return &comm->launch;
}

bool mpwc_comm_is_launched(const MpwcComm *comm)
{
    return comm->launch.launched;
}

void mpwc_comm_pause(int64_t since)
{
    int64_t waited = g_get_monotonic_time() - since;
    if (waited < SPIN_US)
        sched_yield();
    else
        g_usleep((gulong)MIN(waited / 16, LONGEST_SLEEP_US));
}

void mpwc_mpi_wait(MPI_Request *request)
{
    const int64_t since = g_get_monotonic_time();
    for (int done; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;)
        mpwc_comm_pause(since);
}

int mpwc_mpi_int(size_t size)
{
    g_assert(size <= INT_MAX);
    return (int)size;
}

static void broadcast_from(MpwcComm *comm, int root, MpwcBuffer *bytes)
{
    MPI_Request request;
    uint64_t size = bytes->size;
    MPI_Ibcast(&size, 1, MPI_UINT64_T, root, comm->world, &request);
    mpwc_mpi_wait(&request);
    if (root != (int)comm->rank) {
        bytes->size = 0;
        mpwc_buffer_reserve(bytes, size);
        bytes->size = size;
    }
    for (size_t at = 0; at < size; at += MESSAGE_BYTES) {
        MPI_Ibcast(bytes->data + at, mpwc_mpi_int(MIN(size - at, MESSAGE_BYTES)), MPI_BYTE, root,
                   comm->world, &request);
        mpwc_mpi_wait(&request);
    }
}

void mpwc_comm_broadcast(MpwcComm *comm, MpwcBuffer *bytes)
{
    if (comm->size > 1)
        broadcast_from(comm, 0, bytes);
}

void mpwc_comm_keep_failure(MpwcComm *comm, bool succeeded, GError **error)
{
    if (succeeded && *error == NULL)
        return;
    if (comm->failure == NULL)
        comm->failure = *error != NULL ? g_steal_pointer(error)
                                       : g_error_new_literal(MPWC_ERROR, MPWC_ERROR_FAILED,
                                                             "a step failed, and gave no reason");
    g_clear_error(error);
}

const GError *mpwc_comm_failure(const MpwcComm *comm)
{
    return comm->failure;
}

static void describe_failure(const MpwcComm *comm, MpwcBuffer *reason)
{
    const GError *failure = comm->failure;
    g_autofree char *message =
        comm->node_size < comm->size && failure->code != MPWC_ERROR_USAGE
            ? g_strdup_printf("%s (on %s)", failure->message, g_get_host_name())
            : g_strdup(failure->message);
    mpwc_buffer_append_byte(reason, (uint8_t)failure->code);
    mpwc_buffer_append_string(reason, message);
}

bool mpwc_comm_agree(MpwcComm *comm, bool succeeded, GError **error)
{
    mpwc_comm_keep_failure(comm, succeeded, error);
    uint64_t first = mpwc_comm_min(comm, comm->failure == NULL ? comm->size : comm->rank);
    if (first == comm->size)
        return true;
    g_auto(MpwcBuffer) reason = {0};
    if (first == comm->rank && comm->failure != NULL)
        describe_failure(comm, &reason);
    if (comm->size > 1)
        broadcast_from(comm, (int)first, &reason);
    g_assert(reason.size > 1);
    if (comm->failure == NULL)
        comm->failure =
            g_error_new_literal(MPWC_ERROR, reason.data[0], (const char *)reason.data + 1);
    return mpwc_fail(error, reason.data[0], "%s", (const char *)reason.data + 1);
}

static void reduce(MpwcComm *comm, uint64_t *values, size_t n, MPI_Op operation)
{
    if (comm->size == 1)
        return;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, values, mpwc_mpi_int(n), MPI_UINT64_T, operation, comm->world,
                   &request);
    mpwc_mpi_wait(&request);
}

uint64_t mpwc_comm_min(MpwcComm *comm, uint64_t value)
{
    reduce(comm, &value, 1, MPI_MIN);
    return value;
}

void mpwc_comm_sum(MpwcComm *comm, uint64_t *values, size_t n)
{
    reduce(comm, values, n, MPI_SUM);
}

void mpwc_comm_max(MpwcComm *comm, uint64_t *values, size_t n)
{
    reduce(comm, values, n, MPI_MAX);
}

void mpwc_comm_gather(MpwcComm *comm, MpwcBytes mine, MpwcBuffer *all)
{
    if (comm->size == 1) {
        mpwc_buffer_append(all, mine.data, mine.size);
        return;
    }
    int size = mpwc_mpi_int(mine.size);
    g_autofree int *sizes = g_new(int, comm->size), *offsets = g_new(int, comm->size);
    MPI_Request request;
    MPI_Igather(&size, 1, MPI_INT, sizes, 1, MPI_INT, 0, comm->world, &request);
    mpwc_mpi_wait(&request);
    size_t total = 0;
    for (uint32_t rank = 0; comm->rank == 0 && rank < comm->size; rank++) {
        offsets[rank] = mpwc_mpi_int(total);
        total += (size_t)sizes[rank];
    }
    MPI_Igatherv(mine.data, size, MPI_BYTE, mpwc_buffer_reserve(all, total), sizes, offsets,
                 MPI_BYTE, 0, comm->world, &request);
    mpwc_mpi_wait(&request);
    all->size += total;
}
