#include "words/list.h"

#include "base/trim.h"

static bool has_word(MpwcBytes text, const MpwcCharSet *delimiters)
{
    for (size_t i = 0; i < text.size; i++) {
        if (!delimiters->has[text.data[i]])
            return true;
    }
    return false;
}

/* The line without a byte order mark, which each of several joined lists may have brought, and
 * without the --markers, which are put back once its words are split. Empty if it has no word. */
static MpwcBytes item_of(MpwcBytes line, const MpwcWordRules *rules)
{
    MpwcBytes item = line;
    mpwc_drop_prefix(&item, MPWC_UTF8_MARK);
    if (rules->markers) {
        mpwc_drop_prefix(&item, "<s> ");
        mpwc_drop_suffix(&item, mpwc_bytes_of(" </s>"));
    }
    item.size = has_word(item, &rules->delimiters) ? item.size : 0;
    return item;
}

/* Adds to *given how many words or n-grams the item comes to. */
static MPWC_CHECKED bool read_item(const MpwcList *list, MpwcSequence *sequence, MpwcBytes item,
                                   size_t *given, GError **error)
{
    g_autoptr(GArray) bad_lines = mpwc_bad_lines_new();
    mpwc_sequence_begin(sequence, &(MpwcChunk){.text = item, .document = 1}, bad_lines);
    if (bad_lines->len > 0)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "%s",
                         g_array_index(bad_lines, MpwcBadLine, 0).why);
    for (bool done = false; !done;) {
        MpwcBatch batch = {0};
        if (!mpwc_sequence_next(sequence, &batch, &done, error) ||
            !list->add(list->self, &batch, sequence, error))
            return false;
        *given += batch.n;
    }
    return true;
}

bool mpwc_list_read(MpwcList *list, const MpwcSequenceConfig *config, MpwcBytes text,
                    GError **error)
{
    g_autoptr(MpwcSequence) sequence = mpwc_sequence_new(config, error);
    if (sequence == NULL)
        return false;
    MpwcLines lines = {.rest = text};
    for (MpwcBytes line; mpwc_lines_next(&lines, &line);) {
        const MpwcBytes item = item_of(line, config->rules);
        size_t given = 0;
        if (!read_item(list, sequence, item, &given, error))
            return false;
        list->lines++;
        if (given == 0 && item.size > 0 && list->useless++ == 0)
            list->first_useless = list->lines;
    }
    return true;
}
