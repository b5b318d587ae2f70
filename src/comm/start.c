/* Starting and ending MPI. */
#include "comm/internal.h"

#include "comm/launch.h"
#include "comm/mca.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <unistd.h>

#define EARLY_DESCRIPTORS 64

#if defined(OPEN_MPI)
const char mpwc_comm_library[] = "Open MPI " G_STRINGIFY(OMPI_MAJOR_VERSION);
#elif defined(MPICH_VERSION)
const char mpwc_comm_library[] = "MPICH " MPICH_VERSION;
#else
const char mpwc_comm_library[] = "other";
#endif

/* MPI allows this call without being started. Details of the build follow the version. */
char *mpwc_comm_version(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int size;
    MPI_Get_library_version(text, &size);
    return g_strdelimit(g_strndup(text, strcspn(text, ",\n")), "\t", ' ');
}

/* Open MPI spends 0.2 to 1 s probing networks that ranks on one node do not need. */
static void skip_network_probes(void)
{
#ifdef OPEN_MPI
    const char *shared_memory = OMPI_MAJOR_VERSION >= 5 ? "self,sm" : "self,vader";
    if (mpwc_mca_leaves_transport_open()) {
        g_setenv("OMPI_MCA_pml", "ob1", FALSE);
        g_setenv("OMPI_MCA_btl", shared_memory, FALSE);
    }
#endif
}

/* PMIx talks to the launcher over TCP, and sends four small messages in a row to finalize: Nagle's
 * algorithm then holds up the end of every job by 40 ms. Its socket is among the first opened. */
static void send_without_delay(void)
{
    for (int fd = STDERR_FILENO + 1, on = 1; fd < EARLY_DESCRIPTORS; fd++)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

static void start_mpi(MpwcComm *comm, const MpwcLaunch *launch)
{
    bool one_node = launch->size > 0 && launch->node_size == launch->size;
    if (one_node)
        skip_network_probes();
    int provided, rank, size;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    comm->started = true;
    comm->world = MPI_COMM_WORLD;
    MPI_Comm_dup(comm->world, &comm->background);
    MPI_Comm_rank(comm->world, &rank);
    MPI_Comm_size(comm->world, &size);
    comm->rank = (uint32_t)rank;
    comm->size = (uint32_t)size;
    comm->offsets = g_new(int, comm->size);

    if (rank != 0)
        mpwc_launch_discard_stdin();
    if (!one_node) {
        MPI_Comm node;
        MPI_Comm_split_type(comm->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
        MPI_Comm_size(node, &size);
        MPI_Comm_free(&node);
    }
    comm->node_size = (uint32_t)size;
}

MpwcComm *mpwc_comm_new(const MpwcLaunch *launch, GError **error)
{
    MpwcComm *comm = g_new(MpwcComm, 1);
    *comm = (MpwcComm){.size = 1, .node_size = 1, .launch = *launch};
    /* Without a PMI, some libraries abort before they could be asked. */
    if (launch->size != 1 && launch->has_pmi)
        start_mpi(comm, launch);
    if (!mpwc_launch_check_size(launch, comm->size, error))
        g_clear_pointer(&comm, mpwc_comm_free);
    return comm;
}

void mpwc_comm_free(MpwcComm *comm)
{
    if (comm->started) {
        MPI_Comm_free(&comm->background);
        send_without_delay();
        MPI_Finalize();
    }
    g_clear_error(&comm->failure);
    g_free(comm->offsets);
    g_free(comm);
}

void mpwc_comm_abort(MpwcComm *comm, int status)
{
    if (comm->started)
        MPI_Abort(comm->world, status);
    _exit(status);
}
