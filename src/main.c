#include "base/error.h"
#include "base/message.h"
#include "cli/arguments.h"
#include "cli/option_table.h"
#include "cli/reachable.h"
#include "cli/uniform.h"
#include "job/job.h"
#include "job/signals.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define EXIT_USAGE 2

/* With one of them closed, the first file opened would take its place. */
static void occupy_standard_descriptors(void)
{
    int fd;
    while ((fd = open("/dev/null", O_PATH)) >= 0 && fd <= STDERR_FILENO)
        ;
    close(fd);
}

/* Collective. Every rank takes part, whatever its own command line holds. */
static MPWC_CHECKED MpwcOptions *read_command_line(int argc, char **argv, MpwcComm *comm,
                                                   GError **error)
{
    g_autoptr(GError) mine = NULL;
    g_autoptr(MpwcOptions) options = mpwc_options_parse(argc, argv, &mine);
    g_autoptr(GArray) arguments = mpwc_arguments_split(argc, argv);
    if (!mpwc_check_uniform(arguments, options, comm, error))
        return NULL;
    bool usable =
        options != NULL && (options->help || options->version || mpwc_comm_rank(comm) != 0 ||
                            mpwc_check_reachable(options, mpwc_comm_launch(comm), &mine));
    if (!usable)
        g_propagate_error(error, g_steal_pointer(&mine));
    return mpwc_comm_agree(comm, usable, error) ? g_steal_pointer(&options) : NULL;
}

static MPWC_CHECKED bool run(int argc, char **argv, MpwcComm *comm, int64_t started, GError **error)
{
    bool first = mpwc_comm_rank(comm) == 0;
    mpwc_signals_speak(first);
    g_autoptr(MpwcOptions) options = read_command_line(argc, argv, comm, error);
    if (options == NULL)
        return false;
    if (!options->help && !options->version)
        return mpwc_job_run(options, comm, started, error);
    if (first)
        (options->help ? mpwc_print_help : mpwc_print_version)();
    return fflush(stdout) == 0 || mpwc_fail_errno(error, MPWC_ERROR_FAILED, "standard output");
}

int main(int argc, char **argv)
{
    int64_t started = g_get_monotonic_time();
    occupy_standard_descriptors();
    mpwc_signals_start();

    g_autoptr(GError) error = NULL;
    const MpwcLaunch launch = mpwc_launch_detect();
    MpwcComm *comm = mpwc_comm_new(&launch, &error);
    bool succeeded = comm != NULL && run(argc, argv, comm, started, &error);
    /* After a failure, launchers signal the slower ranks, which is no news to the user. */
    mpwc_signals_speak(false);
    if (!succeeded && (comm != NULL ? mpwc_comm_rank(comm) == 0 : mpwc_launch_is_speaker(&launch)))
        mpwc_say("%s", error->message);
    if (comm != NULL)
        mpwc_comm_free(comm);
    return succeeded ? EXIT_SUCCESS : error->code == MPWC_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
