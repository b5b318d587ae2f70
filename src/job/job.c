#include "job/job.h"

#include "job/audit.h"
#include "job/inputs.h"
#include "job/lists.h"
#include "job/order.h"
#include "job/prefilter.h"
#include "job/skipped.h"
#include "job/write.h"
#include "summary/summary.h"
#include "summary/voice.h"

static MPWC_CHECKED bool count_and_write(const MpwcContext *context, MpwcListing *listing,
                                         MpwcWords *words, MpwcInspector *inspector,
                                         MpwcDestination *destination, GError **error)
{
    g_autoptr(MpwcReduced) reduced = mpwc_count_wanted(context, listing, words, inspector, error);
    if (reduced != NULL && reduced->division == NULL) {
        g_autoptr(MpwcReduced) summed = reduced;
        reduced = mpwc_order(context, summed, error);
    }
    if (reduced == NULL || !mpwc_destination_stage(destination, error) ||
        !mpwc_write_skipped(context, mpwc_destination_parts(destination).place, error))
        return false;
    mpwc_voice_yield(context);
    return mpwc_write(context, reduced, destination, error);
}

static MPWC_CHECKED bool conclude(const MpwcContext *context, MpwcInspector *inspector,
                                  MpwcDestination *destination, GError **error)
{
    MpwcJobTally tally = mpwc_figures_sum(context->figures, context->comm);
    mpwc_inspector_conclude(inspector, &tally);
    mpwc_progress_clear(context->progress);
    g_auto(MpwcOutcome) outcome = mpwc_outcome_gather(context, &tally);
    if (!mpwc_comm_agree(context->comm, mpwc_audit(&tally.read.ledger, error), error) ||
        !mpwc_destination_commit(destination, &outcome, error))
        return false;
    g_auto(MpwcBuffer) messages = {0};
    if (context->rank == 0 && !context->options->quiet)
        mpwc_summarize(context, &outcome, &messages);
    mpwc_voice_conclude(context, &messages);
    return mpwc_destination_check_sides(destination, error);
}

static MPWC_CHECKED bool list(const MpwcContext *context, MpwcListing *listing, GError **error)
{
    if (!mpwc_write_skipped(context, (MpwcPlace){0}, error))
        return false;
    mpwc_voice_yield(context);
    return mpwc_comm_agree(
        context->comm, context->rank != 0 || mpwc_print_listing(context, listing, error), error);
}

static MPWC_CHECKED bool run_phases(const MpwcContext *context, GError **error)
{
    const bool first = context->rank == 0;
    g_autoptr(MpwcDestination) destination = mpwc_destination_open(context, error);
    g_autoptr(MpwcWords) words = destination != NULL ? mpwc_load_words(context, error) : NULL;
    if (words == NULL)
        return false;
    g_autoptr(MpwcListing) listing =
        first ? mpwc_list_inputs(context, mpwc_destination_target(destination), error) : NULL;
    if (!mpwc_comm_agree(context->comm, !first || listing != NULL, error))
        return false;
    if (context->options->list)
        return list(context, listing, error);

    g_autoptr(MpwcInspector) inspector = mpwc_inspector_new(context);
    return mpwc_destination_try(destination, listing, error) &&
           count_and_write(context, listing, words, inspector, destination, error) &&
           conclude(context, inspector, destination, error);
}

bool mpwc_job_run(const MpwcOptions *options, MpwcComm *comm, int64_t started, GError **error)
{
    g_autoptr(MpwcContext) context = mpwc_context_new(options, comm, started, error);
    return context != NULL && run_phases(context, error);
}
