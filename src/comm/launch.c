#include "comm/launch.h"

#include "base/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* In this order: under mpirun or hydra in a Slurm job, Slurm's variables describe their daemons. */
static const struct {
    const char *size, *rank, *node_size;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_SIZE", "PMI_RANK", "MPI_LOCALNRANKS"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_TASKS_PER_NODE"},
};

uint64_t mpwc_env_number(const char *name)
{
    const char *text = g_getenv(name);
    guint64 number = 0;
    if (text != NULL)
        g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL);
    return number;
}

MpwcLaunch mpwc_launch_detect(void)
{
    MpwcLaunch launch = {.size = 1};
    launch.has_pmi = g_getenv("PMIX_RANK") != NULL || g_getenv("PMI_RANK") != NULL ||
                     g_getenv("OMPI_COMM_WORLD_RANK") != NULL;
    /* `srun --pty bash` is a step of many tasks, but only one of them is the user's shell. */
    if (!launch.has_pmi && g_getenv("SLURM_PTY_PORT") != NULL)
        return launch;
    for (size_t i = 0; i < G_N_ELEMENTS(launchers); i++) {
        launch.size = (uint32_t)mpwc_env_number(launchers[i].size);
        if (launch.size > 0) {
            launch.rank = (uint32_t)mpwc_env_number(launchers[i].rank);
            launch.one_node = mpwc_env_number(launchers[i].node_size) == launch.size;
            return launch;
        }
    }
    /* Some other launcher: only MPI can tell. */
    launch.size = launch.has_pmi ? 0 : 1;
    return launch;
}

bool mpwc_launch_refuse(const MpwcLaunch *launch, GError **error)
{
    if (launch->rank != 0)
        return mpwc_stop(error);
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "the launcher started %u copies that cannot reach each other through MPI; use "
                     "`srun --mpi=pmix` (for MPICH, --mpi=pmi2), or the mpirun of the MPI that "
                     "mpwc was built with",
                     launch->size);
}

static gpointer read_to_the_end(G_GNUC_UNUSED gpointer data)
{
    char bytes[1 << 16];
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);)
        got = read(STDIN_FILENO, bytes, sizeof bytes);
    return NULL;
}

void mpwc_launch_discard_stdin(void)
{
    struct stat status;
    if (g_getenv("SLURM_STEP_ID") != NULL && fstat(STDIN_FILENO, &status) == 0 &&
        S_ISFIFO(status.st_mode))
        g_thread_unref(g_thread_new("stdin", read_to_the_end, NULL));
}
