#include "job/lists.h"

#include "base/error.h"

/* Lists are UTF-8 or say what they are. Without --encoding they may hold any bytes, as the input
 * may; with it, such bytes would match nothing. NUL gives away UTF-16 that has no mark. */
static MPWC_CHECKED bool read_list(const char *path, bool must_be_text, MpwcBuffer *text,
                                   GError **error)
{
    if (!mpwc_read_text(path, NULL, text, error))
        return false;
    MpwcLines lines = {.rest = mpwc_buffer_bytes(text)};
    MpwcBytes line;
    for (size_t n = 1; must_be_text && mpwc_lines_next(&lines, &line); n++) {
        if (!g_utf8_validate_len((const char *)line.data, line.size, NULL))
            return mpwc_fail(error, MPWC_ERROR_FAILED,
                             "%s: line %zu is not UTF-8 text, and --encoding applies only to the "
                             "input; convert the list to UTF-8",
                             path, n);
    }
    return true;
}

/* Rank 0 reads the file for all: it may be a pipe, or on one node's own disk. */
static MPWC_CHECKED bool share_list(const MpwcContext *context, const char *path, MpwcBuffer *text,
                                    GError **error)
{
    if (path == NULL)
        return true;
    bool read =
        context->rank != 0 || read_list(path, context->options->encoding != NULL, text, error);
    if (!mpwc_comm_agree(context->comm, read, error))
        return false;
    mpwc_comm_broadcast(context->comm, text);
    return true;
}

MpwcWords *mpwc_load_words(const MpwcContext *context, GError **error)
{
    const MpwcOptions *options = context->options;
    g_auto(MpwcBuffer) skip = {0};
    g_auto(MpwcBuffer) stopwords = {0};
    g_auto(MpwcBuffer) only = {0};
    if (!share_list(context, options->skip, &skip, error) ||
        !share_list(context, options->only, &only, error) ||
        !share_list(context, options->stopwords, &stopwords, error))
        return NULL;
    g_checksum_update(context->only, only.data, (gssize)only.size);
    MpwcWordsConfig config = {
        .rules = &options->rules,
        .kernel = context->kernel,
        .skip_name = options->skip,
        .skip_text = mpwc_buffer_bytes(&skip),
        .stopwords_text = mpwc_buffer_bytes(&stopwords),
        .only_name = options->only,
        .only_text = mpwc_buffer_bytes(&only),
        .stored = options->selection.merging,
        .first_line = mpwc_first_document(context, MPWC_DOCUMENTS_LINES),
        .notes = context->notes,
    };
    MpwcWords *words = mpwc_words_new(&config, error);
    if (!mpwc_comm_agree(context->comm, words != NULL, error))
        g_clear_pointer(&words, mpwc_words_free);
    return words;
}
