#include "job/lists.h"

#include "base/error.h"
#include "base/message.h"
#include "base/trim.h"
#include "records/json.h"

/* The --only list travels in parts of this many blocks, which repay setting up for each. */
#define PART_BLOCKS      16
#define LEAST_PART_BYTES (4 * MPWC_KIB)

/* The number of the first line that is not UTF-8 text, or 0. NUL gives away UTF-16 that has no
 * mark. */
static size_t find_foreign_line(MpwcBytes text)
{
    MpwcLines lines = {.rest = text};
    MpwcBytes line;
    for (size_t n = 1; mpwc_lines_next(&lines, &line); n++) {
        if (!g_utf8_validate_len((const char *)line.data, line.size, NULL))
            return n;
    }
    return 0;
}

/* Lists are UTF-8 or say what they are. Without --encoding they may hold any bytes, as the input
 * may; with it, such bytes would match nothing. */
static MPWC_CHECKED bool check_encoding(const MpwcContext *context, const char *path,
                                        MpwcBytes text, GError **error)
{
    const size_t line = find_foreign_line(text);
    if (line > 0 && context->options->encoding != NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: line %zu is not UTF-8 text, and --encoding applies only to the "
                         "input; convert the list to UTF-8",
                         path, line);
    if (line > 0)
        mpwc_add_note(context->notes,
                      "%s: line %zu is not UTF-8 text, so it cannot match any; "
                      "if the input is UTF-8, convert the list to that",
                      path, line);
    return true;
}

/* Whether the text starts with an object or array that holds a string and fills its lines. */
static bool is_json(MpwcBytes text)
{
    text = mpwc_trim_start(text);
    if (text.size == 0 || (text.data[0] != '{' && text.data[0] != '['))
        return false;
    const MpwcJsonResult value = mpwc_json_check(text, false);
    return value.syntax_error == NULL && memchr(text.data, '"', value.size) != NULL &&
           (value.size == text.size || mpwc_line_ends.has[text.data[value.size]]);
}

/* Benchmarks and stop words are often published as JSON, whose quotes and escapes would spoil some
 * items and leave others to match. Only a pattern or a whole line may look like that. */
static MPWC_CHECKED bool read_list(const MpwcContext *context, const char *path, MpwcBuffer *text,
                                   GError **error)
{
    const MpwcOptions *options = context->options;
    if (!mpwc_read_text(path, NULL, text, error))
        return false;
    if (path != options->skip && !options->rules.lines && is_json(mpwc_buffer_bytes(text)))
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it is JSON, but a list is plain text with one item a line; make "
                         "one with a tool such as jq -r",
                         path);
    return check_encoding(context, path, mpwc_buffer_bytes(text), error);
}

/* Rank 0 reads the file for all: it may be a pipe, or on one node's own disk. */
static MPWC_CHECKED bool read_for_all(const MpwcContext *context, const char *path,
                                      MpwcBuffer *text, GError **error)
{
    if (path == NULL)
        return true;
    const bool read = context->rank != 0 || read_list(context, path, text, error);
    return mpwc_comm_agree(context->comm, read, error);
}

static MPWC_CHECKED bool share_list(const MpwcContext *context, const char *path, MpwcBuffer *text,
                                    GError **error)
{
    if (!read_for_all(context, path, text, error))
        return false;
    if (path != NULL)
        mpwc_comm_broadcast(context->comm, text);
    return true;
}

/* Takes whole lines, with their ends, until they have `size` bytes. */
static MpwcBytes take_lines(MpwcLines *lines, size_t size)
{
    const MpwcBytes before = lines->rest;
    for (MpwcBytes line; before.size - lines->rest.size < size && mpwc_lines_next(lines, &line);)
        ;
    return (MpwcBytes){before.data, before.size - lines->rest.size};
}

/* The list's text can be as large as the set that it makes, so only rank 0 ever has all of it. */
static MPWC_CHECKED bool share_only(const MpwcContext *context, MpwcWords *words, GError **error)
{
    const char *path = context->options->only;
    g_auto(MpwcBuffer) text = {0};
    g_auto(MpwcBuffer) part = {0};
    if (!read_for_all(context, path, &text, error))
        return false;
    MpwcLines lines = {.rest = mpwc_buffer_bytes(&text)};
    const size_t part_bytes = MAX(PART_BLOCKS * context->budgets.block, LEAST_PART_BYTES);
    do {
        const MpwcBytes taken = take_lines(&lines, part_bytes);
        part.size = 0;
        mpwc_buffer_append(&part, taken.data, taken.size);
        mpwc_comm_broadcast(context->comm, &part);
        g_checksum_update(context->only, part.data, (gssize)part.size);
        if (!mpwc_comm_agree(context->comm,
                             mpwc_words_select(words, mpwc_buffer_bytes(&part), error), error))
            return false;
    } while (part.size > 0);
    char *note = mpwc_words_describe_useless(words, path);
    if (note != NULL)
        g_ptr_array_add(context->notes, note);
    return true;
}

MpwcWords *mpwc_load_words(const MpwcContext *context, GError **error)
{
    const MpwcOptions *options = context->options;
    g_auto(MpwcBuffer) skip = {0};
    g_auto(MpwcBuffer) stopwords = {0};
    if (!share_list(context, options->skip, &skip, error) ||
        !share_list(context, options->stopwords, &stopwords, error))
        return NULL;
    MpwcWordsConfig config = {
        .rules = &options->rules,
        .kernel = context->kernel,
        .skip_name = options->skip,
        .skip_text = mpwc_buffer_bytes(&skip),
        .stopwords_text = mpwc_buffer_bytes(&stopwords),
        .selects = options->only != NULL,
        .stored = options->selection.merging,
        .first_line = mpwc_first_document(context, MPWC_DOCUMENTS_LINES),
        .notes = context->notes,
    };
    g_autoptr(MpwcWords) words = mpwc_words_new(&config, error);
    if (!mpwc_comm_agree(context->comm, words != NULL, error) ||
        (config.selects && !share_only(context, words, error)))
        return NULL;
    return g_steal_pointer(&words);
}
