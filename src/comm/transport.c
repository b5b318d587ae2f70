#include "comm/internal.h"

static MpwcComm *comm_of(MpwcTransport *transport)
{
    return (MpwcComm *)transport;
}

static void *send_message(MpwcTransport *self, uint32_t to, MpwcTag tag, MpwcBytes message)
{
    MPI_Request *request = g_new(MPI_Request, 1);
    MPI_Issend(message.data, mpwc_mpi_int(message.size), MPI_BYTE, (int)to, (int)tag,
               comm_of(self)->background, request);
    return request;
}

static bool receive_message(MpwcTransport *self, uint32_t *from, MpwcTag tag, MpwcBuffer *message)
{
    int waiting, size;
    MPI_Message found;
    MPI_Status status;
    MPI_Improbe(*from == MPWC_ANY_RANK ? MPI_ANY_SOURCE : (int)*from, (int)tag,
                comm_of(self)->background, &waiting, &found, &status);
    if (!waiting)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &size);
    *from = (uint32_t)status.MPI_SOURCE;
    message->size = 0;
    MPI_Request request;
    MPI_Imrecv(mpwc_buffer_reserve(message, (size_t)size), size, MPI_BYTE, &found, &request);
    mpwc_mpi_wait(&request);
    message->size = (size_t)size;
    return true;
}

static void *sum(MpwcTransport *self, uint64_t *values, size_t n)
{
    MPI_Request *request = g_new(MPI_Request, 1);
    MPI_Iallreduce(MPI_IN_PLACE, values, mpwc_mpi_int(n), MPI_UINT64_T, MPI_SUM,
                   comm_of(self)->background, request);
    return request;
}

static void *exchange_sizes(MpwcTransport *self, const MpwcRound *round)
{
    MPI_Request *request = g_new(MPI_Request, 1);
    MPI_Ialltoall(round->outgoing, 1, MPI_UINT32_T, round->incoming, 1, MPI_UINT32_T,
                  comm_of(self)->background, request);
    return request;
}

static void *exchange_bytes(MpwcTransport *self, const MpwcRound *round)
{
    int *offsets = comm_of(self)->offsets;
    for (size_t rank = 0; rank < self->size; rank++)
        offsets[rank] = mpwc_mpi_int(rank * round->stride);
    MPI_Request *request = g_new(MPI_Request, 1);
    MPI_Ialltoallv(round->outboxes, (const int *)round->outgoing, offsets, MPI_BYTE, round->inboxes,
                   (const int *)round->incoming, offsets, MPI_BYTE, comm_of(self)->background,
                   request);
    return request;
}

static bool test(G_GNUC_UNUSED MpwcTransport *self, void *request)
{
    int complete;
    MPI_Test(request, &complete, MPI_STATUS_IGNORE);
    if (complete)
        g_free(request);
    return complete;
}

MpwcTransport *mpwc_comm_transport(MpwcComm *comm)
{
    comm->transport = (MpwcTransport){comm->rank, comm->size,     send_message,   receive_message,
                                      sum,        exchange_sizes, exchange_bytes, test};
    return &comm->transport;
}
