/* RFC 4180. Every text is quoted, since many readers guess the dialect from the first rows, and
 * some also split at semicolons and tabs. */
#include "result/cells.h"
#include "result/guard.h"

MPWC_INLINE MpwcLane find_quotes(MpwcLane bytes)
{
    return (MpwcLane)(bytes == '"');
}

MPWC_INLINE bool is_plain(MpwcBytes text)
{
    return mpwc_is_unmarked(text, find_quotes) && !mpwc_needs_guard(text);
}

static void escape(MpwcBytes text, MpwcBuffer *to)
{
    if (mpwc_needs_guard(text))
        mpwc_buffer_append_byte(to, MPWC_GUARD);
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

/* From within a cell to its end, or through the first quote that it holds, which is enough to judge
 * it by. */
static MpwcBytes rest_of_cell(const uint8_t *at, const uint8_t *end)
{
    const uint8_t *quote = memchr(at, '"', (size_t)(end - at));
    return (MpwcBytes){at, (size_t)(quote - at) + (quote[1] == '"')};
}

/* Within a cell, a quote that stands before a guard follows another quote. */
static uint64_t count_guarded(MpwcBytes rows)
{
    uint64_t cells = 0;
    const uint8_t *const end = rows.data + rows.size;
    for (const uint8_t *at = rows.data; (at = memchr(at, MPWC_GUARD, (size_t)(end - at))) != NULL;
         at++)
        cells += at[-1] == '"' && (at - 1 == rows.data || at[-2] != '"') &&
                 mpwc_needs_guard(rest_of_cell(at, end));
    return cells;
}

/* Without a byte order mark, Excel reads a file in the system's code page. */
#define MARK "\uFEFF"
#define TEXT "\"(?:[^\"]++|\"\")*+"
#define CELL TEXT "\","

const MpwcRowFormat mpwc_csv_rows = {"csv",
                                     ".csv",
                                     write_rows,
                                     {MARK "word,count\r\n", MARK "group,word,count\r\n"},
                                     "\\A(?:" MARK ")?(?:word,count\r\n(?:" CELL
                                     "\\d++\r\n)*+|group,word,count\r\n(?:" CELL CELL
                                     "\\d++\r\n)*+(?:" TEXT ")?)\\z",
                                     measure,
                                     count_guarded};
