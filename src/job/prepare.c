#include "job/state.h"

#include "base/error.h"
#include "input/plan.h"
#include "job/report.h"
#include "output/directory.h"
#include "output/staging.h"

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
    return true;
}

static bool check_destinations(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    if (options->output != NULL &&
        (job->target = mpwc_directory_check(options->output, options->overwrite, error)) == NULL)
        return false;
    return options->stats == NULL || mpwc_stats_check(options->stats, error);
}

/* Rank 0 reads the file for all: it may be a pipe, or on one node's own disk. */
static bool share_text(const MpwcJob *job, const char *path, const char *encoding, MpwcBuffer *text,
                       GError **error)
{
    if (path == NULL)
        return true;
    if (job->rank == 0)
        mpwc_read_text(path, encoding, text, error);
    mpwc_comm_broadcast(job->comm, text);
    return mpwc_comm_agree(job->comm, error);
}

static bool prepare_words(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    g_auto(MpwcBuffer) skip = {0};
    g_auto(MpwcBuffer) stopwords = {0};
    if (!share_text(job, options->skip, NULL, &skip, error) ||
        !share_text(job, options->stopwords, options->encoding, &stopwords, error))
        return false;
    MpwcWordsConfig config = {
        .rules = &options->rules,
        .kernel = job->kernel,
        .skip_name = options->skip,
        .skip_text = mpwc_buffer_bytes(&skip),
        .stopwords_text = mpwc_buffer_bytes(&stopwords),
        .stored = options->selection.merging,
        .first_line = mpwc_job_first_document(job),
    };
    job->words = mpwc_words_new(&config, error);
    return mpwc_comm_agree(job->comm, error);
}

static bool add_named_inputs(const char *list, GPtrArray *inputs, GStringChunk *names,
                             GError **error)
{
    g_auto(MpwcBuffer) text = {0};
    if (!mpwc_read_text(list, NULL, &text, error))
        return false;
    MpwcLines lines = {.rest = mpwc_buffer_bytes(&text)};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);) {
        if (memchr(line.data, '\0', line.size) != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: it holds NUL bytes; --files-from takes one name a line", list);
        if (line.size > 0)
            g_ptr_array_add(inputs, g_string_chunk_insert_len(names, (const char *)line.data,
                                                              (gssize)line.size));
    }
    return true;
}

static bool list_inputs(MpwcJob *job, GError **error)
{
    const MpwcOptions *options = job->options;
    g_autoptr(GPtrArray) inputs = g_ptr_array_copy(options->inputs, NULL, NULL);
    g_autoptr(GStringChunk) names = g_string_chunk_new(64 * MPWC_KIB);
    for (guint i = 0; i < options->files_from->len; i++) {
        if (!add_named_inputs(options->files_from->pdata[i], inputs, names, error))
            return false;
    }
    MpwcListConfig config = {&options->selection, job->target, job->skipped,
                             mpwc_pulse_watcher(job->pulse)};
    job->listing = mpwc_list(inputs, &config, error);
    if (job->listing == NULL)
        return false;
    MpwcTotals *totals = &job->figures.totals;
    totals->files = job->listing->files->len;
    totals->hidden = job->listing->hidden;
    totals->special = job->listing->special;
    totals->incomplete_results = job->listing->incomplete_results;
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

bool mpwc_job_stage(MpwcJob *job, GError **error)
{
    if (job->options->output == NULL)
        return true;
    g_auto(MpwcBuffer) path = {0};
    g_autofree char *made = job->rank == 0 ? mpwc_directory_stage(job->target, error) : NULL;
    if (made != NULL)
        mpwc_buffer_append(&path, made, strlen(made) + 1);
    mpwc_comm_broadcast(job->comm, &path);
    g_free(job->staging);
    job->staging = path.size > 0 ? g_strdup((const char *)path.data) : NULL;
    if (job->rank != 0)
        mpwc_staging_adopt(job->staging, error);
    return mpwc_comm_agree(job->comm, error);
}

bool mpwc_job_prepare(MpwcJob *job, GError **error)
{
    if (choose_resources(job, error) && job->rank == 0)
        check_destinations(job, error);
    if (!mpwc_comm_agree(job->comm, error) || !prepare_words(job, error))
        return false;

    mpwc_pulse_begin(job->pulse, (MpwcPhase){.name = "listing:files"});
    if (job->rank == 0)
        list_inputs(job, error);
    if (!mpwc_pulse_end(job->pulse, error))
        return false;
    if (job->options->list)
        return true;

    /* A trial: an OUTPUT that cannot be written should fail now, but a job that is killed while it
     * counts should leave nothing behind. */
    if (!mpwc_job_stage(job, error))
        return false;
    if (job->rank == 0)
        mpwc_staging_discard();
    else
        mpwc_staging_adopt(NULL, NULL);
    hand_out_shares(job);
    return true;
}
