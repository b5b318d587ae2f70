#include "job/job.h"

#include "base/error.h"
#include "base/layout.h"
#include "base/message.h"
#include "job/inputs.h"
#include "job/report.h"
#include "job/state.h"
#include "output/directory.h"
#include "output/staging.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void show_progress(void *self, const char *phase, uint64_t done, uint64_t work)
{
    MpwcJob *job = self;
    if (job->rank == 0)
        mpwc_progress_update(&job->progress, phase, done, work);
}

static void abandon(void *self, const GError *error)
{
    MpwcJob *job = self;
    mpwc_progress_clear(&job->progress);
    mpwc_say("%s", error->message);
    mpwc_staging_abandon();
    mpwc_comm_abort(job->comm, EXIT_FAILURE);
}

static bool conclude(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    MpwcTotals totals = mpwc_figures_sum(&job->figures, job->comm);
    mpwc_inspector_conclude(job->inspector, &totals);
    mpwc_progress_clear(&job->progress);
    if (!mpwc_destination_commit(job->destination, &totals, error))
        return false;
    if (job->rank == 0 && !options->quiet)
        mpwc_summary_print(options, &totals, job->notes, mpwc_figures_age(&job->figures));
    return true;
}

static bool run_phases(MpwcJob *job, GError **error)
{
    if (!mpwc_job_prepare(job, error))
        return false;
    if (job->options->list) {
        if (job->rank == 0)
            mpwc_print_listing(job->listing, error);
        return mpwc_comm_agree(job->comm, error);
    }
    return mpwc_job_count(job, error) &&
           (mpwc_job_is_one_shuffle(job) || mpwc_job_order(job, error)) &&
           mpwc_destination_stage(job->destination, error) && mpwc_job_write(job, error) &&
           mpwc_job_list_skipped(job, error) && conclude(job, error);
}

bool mpwc_job_run(const MpwcOptions *options, MpwcComm *comm, int64_t started, GError **error)
{
    MpwcJob job = {
        .options = options,
        .comm = comm,
        .rank = mpwc_comm_rank(comm),
        .ranks = mpwc_comm_size(comm),
        .parts = options->reducers > 0 ? (uint32_t)options->reducers
                                       : MIN(mpwc_comm_size(comm), MPWC_PARTS_LIMIT),
        .progress = {options->progress, started},
        .figures.started = started,
        .notes = g_ptr_array_new_with_free_func(g_free),
    };
    job.pulse = mpwc_pulse_new(comm, (MpwcPulseHooks){show_progress, abandon, &job});
    bool succeeded = run_phases(&job, error);

    mpwc_progress_clear(&job.progress);
    g_clear_pointer(&job.destination, mpwc_destination_free);
    g_clear_pointer(&job.sorter, mpwc_sorter_free);
    g_clear_pointer(&job.inspector, mpwc_inspector_free);
    g_clear_pointer(&job.words, mpwc_words_free);
    g_clear_pointer(&job.listing, mpwc_listing_free);
    g_clear_pointer(&job.skipped, mpwc_skipped_free);
    mpwc_buffer_clear(&job.share);
    mpwc_pulse_free(job.pulse);
    g_ptr_array_unref(job.notes);
    g_free(job.temp_dir);
    return succeeded;
}
