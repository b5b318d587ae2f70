#include "context/context.h"

static MPWC_CHECKED bool choose_resources(MpwcContext *context, size_t least_memory, GError **error)
{
    const MpwcOptions *options = context->options;
    if ((context->kernel = mpwc_kernel_choose(g_getenv("MPWC_KERNEL"), error)) == NULL ||
        !mpwc_budgets_init(&context->budgets, context->figures->budget_bytes, least_memory,
                           context->ranks, error) ||
        (context->temp_dir = mpwc_choose_temp_dir(options, error)) == NULL)
        return false;
    context->skipped = options->keep_going ? mpwc_skipped_new(context->temp_dir) : NULL;
    return true;
}

MpwcContext *mpwc_context_new(const MpwcOptions *options, MpwcComm *comm, int64_t started,
                              GError **error)
{
    const uint32_t ranks = mpwc_comm_size(comm);
    const size_t memory =
        options->memory > 0 ? options->memory : mpwc_default_memory(mpwc_comm_node_size(comm));
    g_autoptr(MpwcContext) context = g_new(MpwcContext, 1);
    *context = (MpwcContext){
        .options = options,
        .comm = comm,
        .mail = mpwc_mail_new(mpwc_comm_transport(comm)),
        .rank = mpwc_comm_rank(comm),
        .ranks = ranks,
        .parts = options->reducers > 0 ? (uint32_t)options->reducers : MIN(ranks, MPWC_PARTS_LIMIT),
        .figures = g_new(MpwcFigures, 1),
        .census = options->report != NULL ? g_new0(MpwcCensus, 1) : NULL,
        .progress = g_new(MpwcProgress, 1),
        .notes = g_ptr_array_new_with_free_func(g_free),
        .keys = g_new(MpwcKeyShape, 1),
        .manifest = g_new0(MpwcManifest, 1),
        .only = g_checksum_new(G_CHECKSUM_SHA256),
    };
    *context->keys = (MpwcKeyShape){options->by != MPWC_GROUP_BY_NOTHING, options->rules.lines};
    *context->figures = (MpwcFigures){.budget_bytes = memory, .started = started};
    *context->progress = (MpwcProgress){options->progress, started};
    /* That launcher holds back a line until it ends, and could then put it in standard output. */
    if (options->progress == MPWC_PROGRESS_BAR && mpwc_comm_launch(comm)->mixes_streams)
        context->progress->style = MPWC_PROGRESS_LINES;
    bool chosen = choose_resources(context, mpwc_comm_min(comm, memory), error);
    return mpwc_comm_agree(comm, chosen, error) ? g_steal_pointer(&context) : NULL;
}

void mpwc_context_free(MpwcContext *context)
{
    mpwc_progress_clear(context->progress);
    g_clear_pointer(&context->skipped, mpwc_skipped_free);
    mpwc_mail_free(context->mail);
    g_ptr_array_unref(context->notes);
    g_checksum_free(context->only);
    g_free(context->manifest);
    g_free(context->keys);
    g_free(context->progress);
    g_free(context->census);
    g_free(context->figures);
    g_free(context->temp_dir);
    g_free(context);
}
