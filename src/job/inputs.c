#include "job/inputs.h"

#include "base/demand.h"
#include "base/error.h"
#include "base/message.h"
#include "comm/descriptors.h"
#include "output/terminal.h"

#include <inttypes.h>
#include <stdio.h>

/* The name on a line of --files-from; empty if there is none. White space around it is part of it
 * only if a file has that very name. */
static char *name_on(MpwcBytes line, GStringChunk *names)
{
    char *name = g_string_chunk_insert_len(names, (const char *)line.data, (gssize)line.size);
    bool padded =
        line.size > 0 && (g_ascii_isspace(name[0]) || g_ascii_isspace(name[line.size - 1]));
    return padded && lstat(name, &(struct stat){0}) != 0 ? g_strstrip(name) : name;
}

static MPWC_CHECKED bool add_named_inputs(const MpwcLaunch *launch, const char *list,
                                          GPtrArray *inputs, GStringChunk *names, GError **error)
{
    g_auto(MpwcBuffer) text = {0};
    if (!mpwc_read_text(list, NULL, &text, error))
        return false;
    MpwcLines lines = {.rest = mpwc_buffer_bytes(&text)};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);) {
        if (memchr(line.data, '\0', line.size) != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: it holds NUL bytes; --files-from takes one name a line", list);
        char *name = name_on(line, names);
        if (!mpwc_launch_check_read(launch, name, error))
            return false;
        if (*name != '\0')
            g_ptr_array_add(inputs, name);
    }
    return true;
}

static void show_progress(void *progress, uint64_t files)
{
    mpwc_progress_update(progress, (MpwcActivity){"listing", "files"}, files, 0);
}

MpwcListing *mpwc_list_inputs(const MpwcContext *context, const char *output, GError **error)
{
    const MpwcOptions *options = context->options;
    g_autoptr(GPtrArray) inputs = g_ptr_array_copy(options->inputs, NULL, NULL);
    g_autoptr(GStringChunk) names = g_string_chunk_new(64 * MPWC_KIB);
    for (guint i = 0; i < options->files_from->len; i++) {
        if (!add_named_inputs(mpwc_comm_launch(context->comm), options->files_from->pdata[i],
                              inputs, names, error))
            return NULL;
    }
    MpwcListConfig config = {&options->selection, output,        context->skipped,
                             context->notes,      show_progress, context->progress};
    config.keeps_roots = options->by == MPWC_GROUP_BY_DIRECTORY;
    g_autoptr(MpwcListing) listing = mpwc_list(inputs, &config, error);
    if (listing == NULL)
        return NULL;
    MpwcJobTally *tally = &context->figures->tally;
    tally->files = listing->files->len;
    tally->hidden = listing->hidden;
    tally->special = listing->special;
    tally->incomplete_results = listing->incomplete_results;
    return g_steal_pointer(&listing);
}

bool mpwc_print_listing(const MpwcContext *context, const MpwcListing *listing, GError **error)
{
    const bool to_terminal = mpwc_stdout_is_terminal(mpwc_comm_is_launched(context->comm));
    for (guint i = 0; i < listing->files->len; i++) {
        const MpwcFile *file = mpwc_listing_file(listing, i);
        g_autofree char *listed = mpwc_file_path(file);
        g_autofree char *path = mpwc_roots_mark(listing->roots, listed);
        if (strpbrk(path, "\r\n") != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: a list cannot hold this name", path);
        g_autofree char *safe = to_terminal ? mpwc_escape(path, strlen(path)) : NULL;
        printf("%" PRIu64 "\t%s\n", file->size, safe != NULL ? safe : path);
    }
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           mpwc_fail_errno(error, MPWC_ERROR_FAILED, "standard output");
}

bool mpwc_count_members(const MpwcContext *context, GError **error)
{
    const MpwcOptions *options = context->options;
    MpwcJobTally *tally = &context->figures->tally;
    const MpwcMemberTally *members = &tally->read.members;
    tally->files += members->files - members->archives; /* may wrap here, but not in the sum */
    tally->hidden += members->hidden;
    if (options->selection.include->len + options->selection.exclude->len == 0)
        return true;
    const MpwcJobTally all = mpwc_figures_sum(context->figures, context->comm);
    g_autofree char *lack =
        g_strconcat(mpwc_selection_culprit(&options->selection), " no file to count", NULL);
    return context->rank != 0 || all.files + all.read.members.rejected == 0 ||
           mpwc_demand(all.files > 0, lack, "the patterns choose among an archive's members",
                       error);
}
