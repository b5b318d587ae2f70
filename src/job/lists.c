#include "job/lists.h"

/* Rank 0 reads the file for all: it may be a pipe, or on one node's own disk. */
static bool share_text(const MpwcContext *context, const char *path, const char *encoding,
                       MpwcBuffer *text, GError **error)
{
    if (path == NULL)
        return true;
    if (context->rank == 0)
        mpwc_read_text(path, encoding, text, error);
    mpwc_comm_broadcast(context->comm, text);
    return mpwc_comm_agree(context->comm, error);
}

MpwcWords *mpwc_load_words(const MpwcContext *context, GError **error)
{
    const MpwcOptions *options = context->options;
    g_auto(MpwcBuffer) skip = {0};
    g_auto(MpwcBuffer) stopwords = {0};
    if (!share_text(context, options->skip, NULL, &skip, error) ||
        !share_text(context, options->stopwords, options->encoding, &stopwords, error))
        return NULL;
    MpwcWordsConfig config = {
        .rules = &options->rules,
        .kernel = context->kernel,
        .skip_name = options->skip,
        .skip_text = mpwc_buffer_bytes(&skip),
        .stopwords_text = mpwc_buffer_bytes(&stopwords),
        .stored = options->selection.merging,
        .first_line = mpwc_first_document(context),
        .notes = context->notes,
    };
    MpwcWords *words = mpwc_words_new(&config, error);
    if (!mpwc_comm_agree(context->comm, error))
        g_clear_pointer(&words, mpwc_words_free);
    return words;
}
