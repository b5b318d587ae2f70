#include "job/state.h"

#include "base/error.h"
#include "job/inputs.h"
#include "job/lists.h"
#include "plan/plan.h"

static bool choose_resources(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    size_t memory = options->memory;
    if (memory == 0)
        memory = mpwc_default_memory(mpwc_comm_node_size(job->comm));
    job->figures.budget_bytes = memory;
    if ((job->kernel = mpwc_kernel_choose(g_getenv("MPWC_KERNEL"), error)) == NULL ||
        !mpwc_budgets_init(&job->budgets, memory, job->ranks, error) ||
        (job->temp_dir = mpwc_choose_temp_dir(options, error)) == NULL)
        return false;
    if (options->keep_going)
        job->skipped = mpwc_skipped_new(job->temp_dir);
    job->context = (MpwcContext){options,      job->comm,     job->rank,    job->ranks,
                                 job->parts,   job->kernel,   job->budgets, job->temp_dir,
                                 job->skipped, &job->figures, job->notes};
    return true;
}

static void hand_out_shares(MpwcJob *job)
{
    if (job->rank != 0) {
        mpwc_comm_receive(job->comm, 0, &job->share, (MpwcWatcher){0});
        return;
    }
    MpwcPlanConfig config = {job->ranks, .split_text = job->options->encoding == NULL,
                             .split_bzip2 = mpwc_job_splits_bzip2(job)};
    g_autoptr(MpwcPlan) plan = mpwc_plan_new(job->listing, &config);
    for (uint32_t rank = 1; rank < job->ranks; rank++) {
        mpwc_plan_share(plan, rank, &job->share);
        mpwc_comm_send(job->comm, rank, mpwc_buffer_bytes(&job->share));
    }
    mpwc_plan_share(plan, 0, &job->share);
    job->figures.totals.idle_ranks = mpwc_plan_idle_ranks(plan);
}

bool mpwc_job_prepare(MpwcJob *job, GError **error)
{
    choose_resources(job, error);
    if (!mpwc_comm_agree(job->comm, error) ||
        (job->destination = mpwc_destination_open(&job->context, error)) == NULL ||
        (job->words = mpwc_load_words(&job->context, error)) == NULL)
        return false;

    mpwc_pulse_begin(job->pulse, (MpwcPhase){.name = "listing:files"});
    if (job->rank == 0)
        job->listing = mpwc_list_inputs(&job->context, mpwc_destination_target(job->destination),
                                        mpwc_pulse_watcher(job->pulse), error);
    if (!mpwc_pulse_end(job->pulse, error))
        return false;
    if (job->options->list)
        return true;
    if (!mpwc_destination_try(job->destination, job->listing, error))
        return false;
    hand_out_shares(job);
    return true;
}
