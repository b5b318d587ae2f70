#include "job/inputs.h"

#include "base/error.h"
#include "base/message.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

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

MpwcListing *mpwc_list_inputs(const MpwcContext *context, const char *output, MpwcWatcher watcher,
                              GError **error)
{
    const MpwcOptions *options = context->options;
    g_autoptr(GPtrArray) inputs = g_ptr_array_copy(options->inputs, NULL, NULL);
    g_autoptr(GStringChunk) names = g_string_chunk_new(64 * MPWC_KIB);
    for (guint i = 0; i < options->files_from->len; i++) {
        if (!add_named_inputs(options->files_from->pdata[i], inputs, names, error))
            return NULL;
    }
    MpwcListConfig config = {&options->selection, output, context->skipped, watcher};
    MpwcListing *listing = mpwc_list(inputs, &config, error);
    if (listing == NULL)
        return NULL;
    MpwcTotals *totals = &context->figures->totals;
    totals->files = listing->files->len;
    totals->hidden = listing->hidden;
    totals->special = listing->special;
    totals->incomplete_results = listing->incomplete_results;
    return listing;
}

bool mpwc_print_listing(const MpwcListing *listing, GError **error)
{
    for (guint i = 0; i < listing->files->len; i++) {
        const MpwcFile *file = mpwc_listing_file(listing, i);
        g_autofree char *path = mpwc_file_path(file);
        if (strpbrk(path, "\r\n") != NULL)
            return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: a list cannot hold this name", path);
        g_autofree char *safe = isatty(STDOUT_FILENO) ? mpwc_escape(path, strlen(path)) : NULL;
        printf("%" PRIu64 "\t%s\n", file->size, safe != NULL ? safe : path);
    }
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           mpwc_fail_errno(error, MPWC_ERROR_FAILED, "standard output");
}
