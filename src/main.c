#include "base/error.h"
#include "base/message.h"
#include "cli/option_table.h"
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

static bool run(int argc, char **argv, MpwcComm *comm, int64_t started, GError **error)
{
    bool first = mpwc_comm_rank(comm) == 0;
    mpwc_signals_speak(first);
    g_autoptr(MpwcOptions) options = mpwc_options_parse(argc, argv, error);
    if (!mpwc_comm_agree(comm, error) || options == NULL)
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
    MpwcComm *comm = mpwc_comm_new(&error);
    bool succeeded = comm != NULL && run(argc, argv, comm, started, &error);
    mpwc_signals_speak(false); /* after a failure, launchers send one to the slower ranks */
    if (!succeeded && error->code != MPWC_ERROR_STOPPED &&
        (comm == NULL || mpwc_comm_rank(comm) == 0))
        mpwc_say("%s", error->message);
    if (comm != NULL)
        mpwc_comm_free(comm);
    return succeeded ? EXIT_SUCCESS : error->code == MPWC_ERROR_USAGE ? EXIT_USAGE : EXIT_FAILURE;
}
