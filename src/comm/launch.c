#include "comm/launch.h"

#include "base/error.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

/* The variables by which a launcher is known; NULL where it has none. */
typedef struct {
    const char *marker, *rank, *size, *node_size;
    bool implies_pmi;
    bool may_be_srun;
    bool closes_descriptors, feeds_one_rank;
} Launcher;

/* Variables are inherited, so the launchers that run inside others come first: under mpirun in a
 * Slurm job, Slurm's variables describe mpirun's daemons. */
static const Launcher launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     "OMPI_COMM_WORLD_LOCAL_SIZE", .implies_pmi = true, .closes_descriptors = true,
     .feeds_one_rank = true},
    /* PRRTE's own prterun and prun. */
    {"PRTE_LAUNCHED", "PMIX_RANK", .implies_pmi = true, .closes_descriptors = true,
     .feeds_one_rank = true},
    /* MVAPICH's mpirun_rsh. */
    {"MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE",
     "MV2_COMM_WORLD_LOCAL_SIZE", .implies_pmi = true},
    /* Hydra, the mpiexec of MPICH, MVAPICH and Intel MPI: with -pmi-port, and without. */
    {"PMI_ID", "PMI_ID", NULL, "MPI_LOCALNRANKS", .implies_pmi = true},
    {"MPI_LOCALNRANKS", "PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},
    {"FLUX_JOB_SIZE", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
    /* Any other PMI-1 or PMI-2 server. */
    {"PMI_SIZE", "PMI_RANK", "PMI_SIZE", .may_be_srun = true},
    /* HPE's PALS. */
    {"PALS_RANKID", "PALS_RANKID", NULL, "PALS_LOCAL_SIZE", .implies_pmi = true},
    {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_TASKS_PER_NODE",
     .may_be_srun = true, .closes_descriptors = true},
    /* Any other PMIx server. */
    {"PMIX_RANK", "PMIX_RANK"},
};

uint64_t mpwc_env_number(const char *name)
{
    const char *text = g_getenv(name);
    guint64 number = 0;
    if (text != NULL)
        g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &number, NULL);
    return number;
}

static bool is_set(const char *name)
{
    return g_getenv(name) != NULL;
}

static uint32_t number_in(const char *name)
{
    return name != NULL ? (uint32_t)mpwc_env_number(name) : 0;
}

/* A Slurm step inherits the PMI variables of the step that started it, but not the socket. */
static bool has_pmi_server(void)
{
    struct stat status;
    if (!is_set("PMI_FD"))
        return is_set("PMI_RANK") || is_set("PMI_PORT");
    return fstat((int)number_in("PMI_FD"), &status) == 0 && S_ISSOCK(status.st_mode);
}

/* It inherits the PMIx variables too. Slurm's namespaces are slurm.pmix.JOB.STEP. */
static bool has_pmix_server(void)
{
    const char *space = g_getenv("PMIX_NAMESPACE"), *step = g_getenv("SLURM_STEP_ID");
    if (space != NULL && step != NULL && g_str_has_prefix(space, "slurm.pmix."))
        return g_str_equal(strrchr(space, '.') + 1, step);
    return is_set("PMIX_RANK");
}

static const Launcher *find_launcher(void)
{
    for (const Launcher *it = launchers; it < launchers + G_N_ELEMENTS(launchers); it++) {
        bool inherited = g_str_equal(it->marker, "PMI_SIZE") && !has_pmi_server();
        if (is_set(it->marker) && !inherited)
            return it;
    }
    return NULL;
}

/* `srun -n4 --pty bash` is a step of four tasks, of which three end at once: what is typed into the
 * first runs alone. With a script or mpwc in place of the shell, all four come here. */
static bool is_typed_into_srun_shell(const MpwcLaunch *launch)
{
    if (!is_set("SLURM_PTY_PORT") || launch->rank != 0 ||
        launch->size != number_in("SLURM_STEP_NUM_TASKS"))
        return false;
    pid_t task = (pid_t)number_in("SLURM_TASK_PID"), session = task > 0 ? getsid(task) : -1;
    if (session < 0) /* hidden by a container; without a PMI, no rank can be waiting for this one */
        return !launch->has_pmi;
    /* SLURM_PTY_PORT is inherited by later steps, but only a task with a terminal leads a session.
     * An interactive shell gives each command a process group, or in $(...) ignores SIGTSTP. */
    struct sigaction stop;
    return session == task && getpid() != task &&
           (getpgrp() != task ||
            (sigaction(SIGTSTP, NULL, &stop) == 0 && stop.sa_handler == SIG_IGN));
}

static MpwcStdinForwarding judge_forwarding(void)
{
    /* Hydra dies when the pipe is full, which looks like the end of the input. */
    if (is_set("MPI_LOCALNRANKS"))
        return MPWC_STDIN_UNTIL_FULL;
    if (!is_set("PRTE_LAUNCHED"))
        return MPWC_STDIN_INTACT;
    /* PRRTE is the launcher of Open MPI 5. Its daemons drop every block of over 4 KiB, but for
     * number 0, which is mpirun itself. A server's address is NAMESPACE.NUMBER;URI. */
    const char *server = g_getenv("PMIX_SERVER_URI4"), *version = g_getenv("OMPI_VERSION");
    if (server == NULL || strstr(server, ".0;") == NULL)
        return MPWC_STDIN_LOSSY;
    /* Before PRRTE 3.0.12, that one repeats the end of a block after a short write. */
    return version != NULL && strverscmp(version, "5.0.9") >= 0 ? MPWC_STDIN_INTACT
                                                                : MPWC_STDIN_UNTIL_FULL;
}

MpwcLaunch mpwc_launch_detect(void)
{
    const MpwcLaunch bare = {.size = 1, .node_size = 1};
    const Launcher *launcher = find_launcher();
    if (launcher == NULL)
        return bare;
    MpwcLaunch launch = {
        .rank = number_in(launcher->rank),
        .size = number_in(launcher->size),
        .node_size = number_in(launcher->node_size),
        .launched = true,
        .has_pmi = launcher->implies_pmi || has_pmi_server() || has_pmix_server(),
        .closes_descriptors = launcher->closes_descriptors,
        .feeds_one_rank = launcher->feeds_one_rank,
        /* Under Open MPI 5, PMIx holds back the unfinished line of each read, and puts it before
         * the next output of that rank on either stream (openpmix/openpmix#3858). */
        .mixes_streams = is_set("PRTE_LAUNCHED"),
        .forwarding = judge_forwarding(),
    };
    return launcher->may_be_srun && is_typed_into_srun_shell(&launch) ? bare : launch;
}

static bool has_company(const MpwcLaunch *launch)
{
    return launch->size > 1 || (launch->size == 0 && (launch->rank > 0 || launch->node_size > 1));
}

bool mpwc_launch_check_size(const MpwcLaunch *launch, uint32_t mpi_size, GError **error)
{
    return mpi_size > 1 || !has_company(launch) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "the launcher started copies that cannot reach each other through MPI; use "
                     "`srun --mpi=pmix` (for MPICH, --mpi=pmi2), or the mpirun of the MPI that "
                     "mpwc was built with");
}

bool mpwc_launch_is_speaker(const MpwcLaunch *launch)
{
    /* Told of no other process, the first cannot know that anything is wrong. */
    bool first_knows = launch->size > 1 || launch->node_size > 1;
    return launch->rank == (first_knows ? 0 : 1);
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
