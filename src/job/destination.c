#include "job/destination.h"

#include "base/error.h"
#include "base/message.h"
#include "job/describe.h"
#include "job/signals.h"
#include "output/staging.h"
#include "output/target.h"
#include "output/terminal.h"
#include "plan/results.h"
#include "summary/report.h"
#include "summary/stats.h"
#include "summary/voice.h"

#include <unistd.h>

enum {
    STATS,
    REPORT,
    SIDES,
};

struct MpwcDestination {
    const MpwcContext *context;
    bool to_terminal; /* the other ranks learn it in mpwc_destination_try() */
    char *staging;

    /* Only on rank 0. */
    MpwcTarget target;
    bool inputs_were_cut;
    MpwcSideFile *sides[SIDES]; /* NULL if they are not wanted */
    GError *side_failure;       /* the first; it waits until the result is safe */
};

/* What rank 0 does alone. */

/* Where a script has given the rank a file of its own, mpwc sees every failure itself. */
static bool stdout_is_file(void)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

static MPWC_CHECKED bool check_stdout(MpwcDestination *destination, GError **error)
{
    const MpwcContext *context = destination->context;
    bool launched = mpwc_comm_is_launched(context->comm);
    mpwc_signals_act_as_filter();
    destination->to_terminal = mpwc_stdout_is_terminal(launched);
    if (launched && !destination->to_terminal && !stdout_is_file() && !context->options->list)
        mpwc_add_note(context->notes,
                      "the launcher passes OUTPUT - on, and may not report a full disk; "
                      "to write a file safely, give --single-file and its name");
    return !destination->to_terminal || context->options->codec == NULL ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "compressed output is not written to a terminal; redirect it, or give "
                     "--single-file and a file's name");
}

static MPWC_CHECKED bool check_target(MpwcDestination *destination, GError **error)
{
    const MpwcOptions *options = destination->context->options;
    /* What a merge will write is not known yet. */
    const MpwcKeyShape keys =
        options->selection.merging ? (MpwcKeyShape){true, true} : *destination->context->keys;
    destination->target = (MpwcTarget){options->output,      options->overwrite,
                                       options->single_file, {options->separator, keys},
                                       options->codec,       options->format};
    return mpwc_target_check(&destination->target, error);
}

static MPWC_CHECKED bool check(MpwcDestination *destination, GError **error)
{
    const MpwcOptions *options = destination->context->options;
    if (!(options->output != NULL ? check_target : check_stdout)(destination, error))
        return false;
    MpwcSideContext around = {options->output, mpwc_comm_is_launched(destination->context->comm),
                              mpwc_voice_may_mix(destination->context)};
    const MpwcSideKind *const kinds[SIDES] = {
        [STATS] = &mpwc_stats_kind, [REPORT] = &mpwc_report_kind};
    const char *const names[SIDES] = {[STATS] = options->stats, [REPORT] = options->report};
    MpwcSideFile **sides = destination->sides;
    for (size_t i = 0; i < SIDES; i++) {
        if (names[i] != NULL &&
            (sides[i] = mpwc_side_file_open(kinds[i], names[i], around, error)) == NULL)
            return false;
    }
    return sides[STATS] == NULL || sides[REPORT] == NULL ||
           mpwc_side_file_check_apart(sides[REPORT], sides[STATS], error);
}

static MPWC_CHECKED bool check_unread(const MpwcDestination *destination,
                                      const MpwcListing *listing, GError **error)
{
    const MpwcOptions *options = destination->context->options;
    g_autoptr(GPtrArray) lists = mpwc_options_lists(options);
    const MpwcReads reads = {listing, lists};
    struct stat earlier;
    if (options->output != NULL && stat(destination->target.path, &earlier) == 0 &&
        !mpwc_reads_exclude(&reads, &earlier, options->output, "the OUTPUT", error))
        return false;
    for (size_t i = 0; i < SIDES; i++) {
        const MpwcSideFile *side = destination->sides[i];
        if (side != NULL && !mpwc_side_file_check_unread(side, &reads, error))
            return false;
    }
    return true;
}

static MPWC_CHECKED bool make_staging(MpwcDestination *destination, GError **error)
{
    return destination->context->options->output == NULL ||
           (destination->staging = mpwc_target_stage(&destination->target, error)) != NULL;
}

static MPWC_CHECKED bool rehearse(MpwcDestination *destination, const MpwcListing *listing,
                                  GError **error)
{
    destination->inputs_were_cut = mpwc_results_are_cut(listing);
    return check_unread(destination, listing, error) &&
           mpwc_describe_result(destination->context, listing, error) &&
           make_staging(destination, error) &&
           (destination->staging == NULL ||
            mpwc_target_rehearse(&destination->target, destination->staging, error));
}

/* Writes either those that are streams, or the others. */
static void write_sides(MpwcDestination *destination, char *const texts[SIDES], bool streams)
{
    for (size_t i = 0; i < SIDES; i++) {
        const MpwcSideFile *side = destination->sides[i];
        g_autoptr(GError) error = NULL;
        if (side != NULL && mpwc_side_file_is_stream(side) == streams &&
            !mpwc_side_file_write(side, texts[i], &error) && destination->side_failure == NULL)
            destination->side_failure = g_steal_pointer(&error);
    }
}

/* A stream comes before the commit, while a signal can still end a wait for it. A file comes after,
 * so that it describes only a result that is there. */
static MPWC_CHECKED bool commit(MpwcDestination *destination, char *const texts[SIDES],
                                GError **error)
{
    write_sides(destination, texts, true);
    if (destination->staging != NULL &&
        !mpwc_target_commit(&destination->target, destination->staging,
                            destination->context->manifest, error))
        return false;
    write_sides(destination, texts, false);
    return true;
}

/* What all ranks do together. */

/* Follows the staging directory's path, if there is one. */
typedef struct {
    bool to_terminal;
    MpwcKeyShape keys;
} News;

/* Tells the other ranks what rank 0 has found and made, and agrees. */
static MPWC_CHECKED bool share(MpwcDestination *destination, bool made, GError **error)
{
    const MpwcContext *context = destination->context;
    g_auto(MpwcBuffer) news = {0};
    News facts = {destination->to_terminal, *context->keys};
    if (destination->staging != NULL && made)
        mpwc_buffer_append_string(&news, destination->staging);
    mpwc_buffer_append(&news, &facts, sizeof facts);
    mpwc_comm_broadcast(context->comm, &news);
    if (context->rank == 0)
        return mpwc_comm_agree(context->comm, made, error);
    mpwc_buffer_pop(&news, &facts, sizeof facts);
    destination->to_terminal = facts.to_terminal;
    *context->keys = facts.keys;
    destination->staging = news.size > 0 ? g_strdup((const char *)news.data) : NULL;
    /* Only rank 0 writes a single file, which may so be on its own disk. */
    bool adopted = context->options->single_file || destination->staging == NULL ||
                   mpwc_staging_adopt(destination->staging, error);
    return mpwc_comm_agree(context->comm, adopted, error);
}

MpwcDestination *mpwc_destination_open(const MpwcContext *context, GError **error)
{
    g_autoptr(MpwcDestination) destination = g_new0(MpwcDestination, 1);
    destination->context = context;
    bool checked = context->rank != 0 || check(destination, error);
    return mpwc_comm_agree(context->comm, checked, error) ? g_steal_pointer(&destination) : NULL;
}

void mpwc_destination_free(MpwcDestination *destination)
{
    if (destination->context->rank == 0)
        mpwc_staging_discard();
    mpwc_target_clear(&destination->target);
    for (size_t i = 0; i < SIDES; i++)
        g_clear_pointer(&destination->sides[i], mpwc_side_file_free);
    g_clear_error(&destination->side_failure);
    g_free(destination->staging);
    g_free(destination);
}

const char *mpwc_destination_target(const MpwcDestination *destination)
{
    return destination->target.path;
}

bool mpwc_destination_try(MpwcDestination *destination, const MpwcListing *listing, GError **error)
{
    const MpwcContext *context = destination->context;
    if (!share(destination, context->rank != 0 || rehearse(destination, listing, error), error))
        return false;
    /* A job that is killed while it counts should leave nothing behind. */
    if (context->rank == 0)
        mpwc_staging_discard();
    else
        mpwc_staging_disown();
    g_clear_pointer(&destination->staging, g_free);
    return true;
}

bool mpwc_destination_stage(MpwcDestination *destination, GError **error)
{
    const MpwcContext *context = destination->context;
    if (context->options->output == NULL)
        return true;
    mpwc_signals_guard_crashes();
    return share(destination, context->rank != 0 || make_staging(destination, error), error);
}

MpwcPartsConfig mpwc_destination_parts(const MpwcDestination *destination)
{
    const MpwcOptions *options = destination->context->options;
    MpwcPlace place = {destination->staging, options->output, options->single_file};
    MpwcRowStyle style = {options->format, options->separator, destination->to_terminal,
                          destination->context->keys->grouped};
    return (MpwcPartsConfig){place, style, options->codec};
}

bool mpwc_destination_commit(MpwcDestination *destination, const MpwcOutcome *outcome,
                             GError **error)
{
    const MpwcContext *context = destination->context;
    const MpwcOptions *options = context->options;
    g_autofree char *stats =
        options->stats != NULL && context->rank == 0 ? mpwc_stats_format(context, outcome) : NULL;
    g_autofree char *report =
        options->report != NULL ? mpwc_report_gather(context, outcome, destination->inputs_were_cut)
                                : NULL;
    context->manifest->lines = outcome->tally.written_lines;
    /* The commit cannot be undone, so no rank may have a failure that it has yet to tell. */
    return mpwc_comm_agree(context->comm, true, error) &&
           mpwc_comm_agree(
               context->comm,
               context->rank != 0 ||
                   commit(destination, (char *[SIDES]){[STATS] = stats, [REPORT] = report}, error),
               error);
}

bool mpwc_destination_check_sides(const MpwcDestination *destination, GError **error)
{
    const char *output = destination->context->options->output;
    const bool may_spoil = output == NULL && mpwc_voice_may_mix(destination->context);
    const bool written =
        destination->side_failure == NULL ||
        mpwc_fail(error, MPWC_ERROR_FAILED, "%s; %s %s", destination->side_failure->message,
                  may_spoil ? "the launcher may let this message damage the counts in"
                            : "the counts are complete, in",
                  output != NULL ? output : "standard output");
    return mpwc_comm_agree(destination->context->comm, written, error);
}
