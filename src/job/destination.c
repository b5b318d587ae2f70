#include "job/destination.h"

#include "job/report.h"
#include "output/directory.h"
#include "output/staging.h"

#include <unistd.h>

struct MpwcDestination {
    const MpwcContext *context;
    char *target, *staging;
};

static bool check(MpwcDestination *destination, GError **error)
{
    const MpwcOptions *options = destination->context->options;
    if (options->output != NULL && (destination->target = mpwc_directory_check(
                                        options->output, options->overwrite, error)) == NULL)
        return false;
    return options->stats == NULL || mpwc_stats_check(options->stats, error);
}

MpwcDestination *mpwc_destination_open(const MpwcContext *context, GError **error)
{
    g_autoptr(MpwcDestination) destination = g_new0(MpwcDestination, 1);
    destination->context = context;
    if (context->rank == 0)
        check(destination, error);
    return mpwc_comm_agree(context->comm, error) ? g_steal_pointer(&destination) : NULL;
}

void mpwc_destination_free(MpwcDestination *destination)
{
    if (destination->context->rank == 0)
        mpwc_staging_discard();
    g_free(destination->target);
    g_free(destination->staging);
    g_free(destination);
}

const char *mpwc_destination_target(const MpwcDestination *destination)
{
    return destination->target;
}

bool mpwc_destination_try(MpwcDestination *destination, G_GNUC_UNUSED const MpwcListing *listing,
                          GError **error)
{
    if (!mpwc_destination_stage(destination, error))
        return false;
    /* A job that is killed while it counts should leave nothing behind. */
    if (destination->context->rank == 0)
        mpwc_staging_discard();
    else
        mpwc_staging_adopt(NULL, NULL);
    return true;
}

bool mpwc_destination_stage(MpwcDestination *destination, GError **error)
{
    const MpwcContext *context = destination->context;
    if (context->options->output == NULL)
        return true;
    g_auto(MpwcBuffer) path = {0};
    g_autofree char *made =
        context->rank == 0 ? mpwc_directory_stage(destination->target, error) : NULL;
    if (made != NULL)
        mpwc_buffer_append(&path, made, strlen(made) + 1);
    mpwc_comm_broadcast(context->comm, &path);
    g_free(destination->staging);
    destination->staging = path.size > 0 ? g_strdup((const char *)path.data) : NULL;
    if (context->rank != 0)
        mpwc_staging_adopt(destination->staging, error);
    return mpwc_comm_agree(context->comm, error);
}

MpwcPartsConfig mpwc_destination_parts(const MpwcDestination *destination)
{
    const MpwcOptions *options = destination->context->options;
    /* mpirun gives its ranks a terminal, wherever their output really goes. */
    bool to_terminal = options->output == NULL &&
                       !mpwc_comm_is_launched(destination->context->comm) && isatty(STDOUT_FILENO);
    return (MpwcPartsConfig){
        {destination->staging, options->output}, options->separator, options->codec, to_terminal};
}

bool mpwc_destination_commit(MpwcDestination *destination, const MpwcTotals *totals, GError **error)
{
    const MpwcContext *context = destination->context;
    const MpwcOptions *options = context->options;
    if (options->stats != NULL)
        mpwc_stats_write(options->stats, context->figures, totals, context->comm, error);
    if (context->rank == 0 && *error == NULL && destination->staging != NULL)
        mpwc_directory_commit(destination->staging, destination->target, options->overwrite, error);
    return mpwc_comm_agree(context->comm, error);
}
