#include "result/format.h"

extern const MpwcRowFormat mpwc_jsonl_rows, mpwc_csv_rows;

const MpwcRowFormat *const mpwc_row_formats[] = {&mpwc_tsv_rows, &mpwc_jsonl_rows, &mpwc_csv_rows,
                                                 NULL};

static bool matches(const char *pattern, MpwcBytes text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(regex, (const char *)text.data, (gssize)text.size, 0, 0, NULL, NULL);
}

const MpwcRowFormat *mpwc_row_format_of_text(MpwcBytes text)
{
    for (const MpwcRowFormat *const *format = mpwc_row_formats; *format != NULL; format++) {
        if (text.size > 0 && (*format)->signature != NULL && matches((*format)->signature, text))
            return *format;
    }
    return NULL;
}

size_t mpwc_rows_write(const MpwcRowStyle *style, const MpwcRecord *records, size_t n,
                       size_t enough, MpwcBuffer *rows)
{
    size_t key_bytes = 0;
    for (size_t i = 0; i < n; i++)
        key_bytes += records[i].word.size;
    while (key_bytes - records[n - 1].word.size > enough)
        key_bytes -= records[--n].word.size;
    style->format->write(style, records, n, key_bytes, rows);
    return n;
}

size_t mpwc_rows_measure(const MpwcRowFormat *format, MpwcBytes rows)
{
    if (format->measure != NULL)
        return format->measure(rows);
    return (size_t)((const uint8_t *)memchr(rows.data, '\n', rows.size) + 1 - rows.data);
}

/* Not memmem(), which takes such a short needle a byte at a time. */
bool mpwc_rows_have_replacement(MpwcBytes rows)
{
    for (const uint8_t *lead; (lead = memchr(rows.data, 0xEF, rows.size)) != NULL;) {
        rows = mpwc_bytes_after(rows, (size_t)(lead + 1 - rows.data));
        if (mpwc_bytes_have_prefix(rows, "\xBF\xBD", 2))
            return true;
    }
    return false;
}
