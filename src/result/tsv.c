/* Hadoop's rows: the key as it is, a separator and the count. */
#include "result/cells.h"

static void write_plain(MpwcBytes separator, const MpwcRecord *records, size_t n, size_t key_bytes,
                        MpwcBuffer *rows)
{
    uint8_t *to =
        mpwc_buffer_reserve(rows, key_bytes + n * (separator.size + MPWC_COUNT_DIGITS + 1));
    for (size_t i = 0; i < n; i++) {
        MpwcRecord record = records[i];
        mpwc_copy_padded(to, record.word.data, record.word.size);
        to += record.word.size;
        *to = separator.data[0];
        if (G_UNLIKELY(separator.size > 1))
            memcpy(to, separator.data, separator.size);
        to = mpwc_put_count(to + separator.size, record.count);
        *to++ = '\n';
    }
    rows->size = (size_t)(to - rows->data);
}

static void write_for_terminal(MpwcBytes separator, bool grouped, MpwcRecord record,
                               MpwcBuffer *rows)
{
    g_auto(MpwcBuffer) key = {0};
    const MpwcBytes word = grouped ? mpwc_key_word(record.word) : record.word;
    if (grouped) {
        mpwc_append_for_terminal(&key,
                                 (MpwcBytes){record.word.data, record.word.size - word.size - 1});
        mpwc_buffer_append_byte(&key, '\t');
    }
    mpwc_append_for_terminal(&key, word);
    write_plain(separator, &(MpwcRecord){mpwc_buffer_bytes(&key), record.count}, 1, key.size, rows);
}

static void write_rows(const MpwcRowStyle *style, const MpwcRecord *records, size_t n,
                       size_t key_bytes, MpwcBuffer *rows)
{
    const MpwcBytes separator = mpwc_bytes_of(style->separator);
    if (!style->escape)
        write_plain(separator, records, n, key_bytes, rows);
    for (size_t i = 0; style->escape && i < n; i++)
        write_for_terminal(separator, style->grouped, records[i], rows);
}

const MpwcRowFormat mpwc_tsv_rows = {"tsv", "", write_rows};
