/* What --keep-going passed over goes to _SKIPPED or, without a directory, to standard error. */
#include "job/state.h"

#include "base/error.h"
#include "base/layout.h"
#include "output/file.h"
#include "shuffle/relay.h"

#include <unistd.h>

static bool produce_skipped(void *self, MpwcByteSink sink, GError **error)
{
    return mpwc_skipped_read(self, sink, error);
}

static bool write_skipped_lines(void *self, MpwcBytes lines, GError **error)
{
    return self != NULL ? mpwc_out_file_write(self, lines, error)
                        : mpwc_write_all(STDERR_FILENO, lines) ||
                              mpwc_fail_errno(error, MPWC_ERROR_FAILED, "standard error");
}

static bool write_skipped(MpwcJob *job, GError **error)
{
    if (job->rank != 0)
        return mpwc_relay_send(job->comm, 0, (MpwcProducer){produce_skipped, job->skipped},
                               (MpwcWatcher){0}, error);
    MpwcPlace place = mpwc_destination_parts(job->destination).place;
    g_autoptr(MpwcOutFile) file =
        place.staging != NULL ? mpwc_out_file_open(&place, MPWC_SKIPPED_NAME, NULL, error) : NULL;
    MpwcByteSink sink = {write_skipped_lines, file};
    mpwc_progress_clear(&job->progress);
    if (*error == NULL)
        mpwc_skipped_read(job->skipped, sink, error);
    return mpwc_relay_collect(job->comm, job->ranks, sink, (MpwcWatcher){0}, error) &&
           (file == NULL || mpwc_out_file_finish(file, error));
}

bool mpwc_job_list_skipped(MpwcJob *job, GError **error)
{
    if (job->skipped == NULL)
        return true;
    job->figures.totals.skipped = mpwc_skipped_count(job->skipped);
    if (mpwc_figures_sum(&job->figures, job->comm).skipped > 0)
        write_skipped(job, error);
    return mpwc_comm_agree(job->comm, error);
}
