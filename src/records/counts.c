#include "records/counts.h"

#include "base/trim.h"
#include "records/parser.h"
#include "result/format.h"

/* Holds the first line of nearly every result. */
#define PEEK_BYTES (4 * MPWC_KIB)

/* GLib stops at a NUL. */
static bool is_utf8(MpwcBytes text)
{
    const char *at = (const char *)text.data, *const end = at + text.size;
    while (!g_utf8_validate_len(at, (gsize)(end - at), &at) && *at == '\0')
        at++;
    return at == end;
}

static const char *check_key(MpwcBytes key, MpwcKeyShape keys)
{
    if (keys.utf8 && !is_utf8(key))
        return "this is not UTF-8, as --format needs, and to mend it could add up counts that "
               "must stay apart; count again with --invalid-utf8 replace";
    const uint8_t *tab = memchr(key.data, '\t', key.size);
    if (keys.grouped) {
        const size_t group = tab != NULL ? (size_t)(tab - key.data) : 0;
        if (tab == NULL || group + 1 == key.size)
            return "this has no group, so it does not add up with the counts of --by";
        if (group > 2 * MPWC_GROUP_LIMIT)
            return "the group is longer than 16 KiB";
        tab = memchr(tab + 1, '\t', key.size - group - 1);
    }
    if (tab == NULL || keys.lines)
        return NULL;
    return "this is not a word, a tab (or the --separator) and a count; if it was counted with "
           "--by or --words lines, give that option again";
}

const char *mpwc_counts_parse(MpwcBytes line, MpwcBytes separator, MpwcKeyShape keys,
                              MpwcRecord *record)
{
    static const MpwcBytes tab = {(const uint8_t *)"\t", 1}, minus = {(const uint8_t *)"\t-", 2};
    MpwcBytes word = line;
    while (word.size > 0 && g_ascii_isdigit(word.data[word.size - 1]))
        word.size--;
    MpwcBytes digits = mpwc_bytes_after(line, word.size);
    if (digits.size > 0 && !mpwc_drop_suffix(&word, separator) && !mpwc_drop_suffix(&word, tab)) {
        if (mpwc_drop_suffix(&word, minus))
            return "the count is negative: Hadoop's 32-bit counts overflowed, so count again";
        digits.size = 0;
    }
    if (digits.size == 0 || word.size == 0)
        return "this is not a word, a tab (or the --separator) and a count";
    const char *why = check_key(word, keys);
    if (why != NULL)
        return why;

    uint64_t count = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (__builtin_mul_overflow(count, 10, &count) ||
            __builtin_add_overflow(count, digits.data[i] - '0', &count))
            return "the count overflows 64 bits";
    }
    *record = (MpwcRecord){word, count};
    return count == 0 ? "the count is 0, which no word count writes" : NULL;
}

static MPWC_CHECKED bool check_format(MpwcStream *text, GError **error)
{
    const MpwcBytes head = mpwc_peek_text(text, PEEK_BYTES);
    const uint8_t *feed = head.size > 0 ? memchr(head.data, '\n', head.size) : NULL;
    const MpwcRowFormat *format =
        feed != NULL
            ? mpwc_row_format_of_text((MpwcBytes){head.data, (size_t)(feed + 1 - head.data)})
            : NULL;
    return format == NULL || mpwc_fail(error, MPWC_ERROR_FAILED,
                                       "it has --format %s, " MPWC_ROWS_UNMERGEABLE, format->name);
}

static MPWC_CHECKED bool open_file(const MpwcParserConfig *config, MpwcStream *text,
                                   MpwcFraming *framing, bool *takes, GError **error)
{
    framing->numbers_lines = *takes = config->separator != NULL;
    return !*takes || check_format(text, error);
}

static const char *parse(MpwcParser *parser, MpwcParsed *parsed)
{
    const MpwcBytes separator = mpwc_bytes_of(parser->config.separator), text = parser->block.text;
    MpwcLines lines = {parser->rest, parser->feed};
    const char *why = NULL;
    for (MpwcBytes line;
         why == NULL && parsed->n < MPWC_RECORD_BATCH && mpwc_lines_next(&lines, &line);) {
        if (line.size == 0)
            continue;
        parser->record = line.data;
        if (parser->block.is_part && line.data + line.size == text.data + text.size)
            why = "the line has no end, so the part file is truncated";
        else
            why =
                mpwc_counts_parse(line, separator, parser->config.keys, &parsed->counts[parsed->n]);
        parsed->n += why == NULL;
    }
    parser->rest = lines.rest;
    parser->feed = lines.feed;
    return why;
}

const MpwcRecordFormat mpwc_stored_counts = {open_file, parse};
