/* RFC 4180. Every text is quoted, since many readers guess the dialect from the first rows, and
 * some also split at semicolons and tabs. */
#include "result/cells.h"

#define GUARD '\''

/* Whether a spreadsheet may run the cell: by the signs that OWASP lists, which include full-width
 * ones, and after spaces, which some trim, or NUL, which LibreOffice drops. Guards are passed over
 * too, so that no guarded cell can be taken for another word. */
static bool needs_guard(MpwcBytes cell)
{
    static const char *const signs[] = {"=",  "+",  "-",  "@",  "\t", "\r",
                                        "\n", "＝", "＋", "－", "＠"};
    while (cell.size > 0 && (cell.data[0] == ' ' || cell.data[0] == '\0' || cell.data[0] == GUARD))
        cell = mpwc_bytes_after(cell, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (mpwc_bytes_have_prefix(cell, signs[i], strlen(signs[i])))
            return true;
    }
    return false;
}

MPWC_INLINE MpwcLane find_quotes(MpwcLane bytes)
{
    return (MpwcLane)(bytes == '"');
}

MPWC_INLINE bool is_plain(MpwcBytes text)
{
    static const bool may_need_guard[UINT8_MAX + 1] = {
        ['\0'] = true, [' '] = true,  [GUARD] = true, ['='] = true,  ['+'] = true, ['-'] = true,
        ['@'] = true,  ['\t'] = true, ['\r'] = true,  ['\n'] = true, [0xEF] = true};
    return !may_need_guard[text.data[0]] && mpwc_is_unmarked(text, find_quotes);
}

static void escape(MpwcBytes text, MpwcBuffer *to)
{
    if (needs_guard(text))
        mpwc_buffer_append_byte(to, GUARD);
    for (size_t quote; (quote = mpwc_lane_find(text, find_quotes)) < text.size;) {
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, quote + 1});
        mpwc_buffer_append_byte(to, '"');
        text = mpwc_bytes_after(text, quote + 1);
    }
    mpwc_buffer_append_padded(to, text);
}

static const MpwcQuoting quoting = {.open = "\"",
                                    .open_group = "\"",
                                    .after_group = "\",\"",
                                    .before_count = "\",",
                                    .close = "\r\n",
                                    is_plain,
                                    escape,
                                    .is_unsafe = true};

static void write_rows(const MpwcRowStyle *style, const MpwcRecord *records, size_t n,
                       G_GNUC_UNUSED size_t key_bytes, MpwcBuffer *rows)
{
    mpwc_write_quoted(&quoting, style, records, n, rows);
}

/* A group may hold line ends. */
static size_t measure(MpwcBytes rows)
{
    size_t size = 0;
    for (bool quoted = false; quoted || rows.data[size] != '\n'; size++)
        quoted ^= rows.data[size] == '"';
    return size + 1;
}

/* Within a cell, a quote that stands before a guard follows another quote. */
static uint64_t count_guarded(MpwcBytes rows)
{
    uint64_t cells = 0;
    const uint8_t *const end = rows.data + rows.size;
    for (const uint8_t *at = rows.data; (at = memchr(at, GUARD, (size_t)(end - at))) != NULL; at++)
        cells += at[-1] == '"' && (at - 1 == rows.data || at[-2] != '"') &&
                 needs_guard((MpwcBytes){at, (size_t)(end - at)});
    return cells;
}

#define TEXT "\"(?:[^\"]++|\"\")*+"
#define CELL TEXT "\","

const MpwcRowFormat mpwc_csv_rows = {"csv",
                                     ".csv",
                                     write_rows,
                                     {"word,count\r\n", "group,word,count\r\n"},
                                     "\\A(?:word,count\r\n(?:" CELL
                                     "\\d++\r\n)*+|group,word,count\r\n(?:" CELL CELL
                                     "\\d++\r\n)*+(?:" TEXT ")?)\\z",
                                     measure,
                                     count_guarded};
