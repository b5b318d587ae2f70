#include "output/lines.h"

#include "base/key.h"
#include "base/message.h"

#define COUNT_DIGITS 20

MPWC_INLINE uint8_t *write_count(uint8_t *to, uint64_t count)
{
    /* Most counts have one digit and nearly all the rest two, in no pattern: no branch for those.
     */
    if (G_LIKELY(count < 100)) {
        to[0] = (uint8_t)('0' + count / 10);
        to += count >= 10;
        to[0] = (uint8_t)('0' + count % 10);
        return to + 1;
    }
    uint8_t digits[2 * COUNT_DIGITS] = {0}, *first = digits + COUNT_DIGITS;
    for (; count > 0; count /= 10)
        *--first = (uint8_t)('0' + count % 10);
    memcpy(to, first, COUNT_DIGITS);
    return to + (digits + COUNT_DIGITS - first);
}

static void format(MpwcBytes separator, const MpwcRecord *records, size_t n, size_t word_bytes,
                   MpwcBuffer *lines)
{
    uint8_t *to = mpwc_buffer_reserve(lines, word_bytes + n * (separator.size + COUNT_DIGITS + 1));
    for (size_t i = 0; i < n; i++) {
        MpwcRecord record = records[i];
        mpwc_copy_padded(to, record.word.data, record.word.size);
        to += record.word.size;
        *to = separator.data[0];
        if (G_UNLIKELY(separator.size > 1))
            memcpy(to, separator.data, separator.size);
        to = write_count(to + separator.size, record.count);
        *to++ = '\n';
    }
    lines->size = (size_t)(to - lines->data);
}

static void append_escaped(MpwcBuffer *to, const uint8_t *text, size_t size)
{
    g_autofree char *safe = mpwc_escape((const char *)text, size);
    mpwc_buffer_append(to, safe, strlen(safe));
}

static void format_escaped(MpwcBytes separator, bool grouped, MpwcRecord record, MpwcBuffer *lines)
{
    g_auto(MpwcBuffer) padded = {0};
    const MpwcBytes word = grouped ? mpwc_key_word(record.word) : record.word;
    if (grouped) {
        append_escaped(&padded, record.word.data, record.word.size - word.size - 1);
        mpwc_buffer_append_byte(&padded, '\t');
    }
    append_escaped(&padded, word.data, word.size);
    format(separator, &(MpwcRecord){mpwc_buffer_bytes(&padded), record.count}, 1, padded.size,
           lines);
}

size_t mpwc_format_lines(const MpwcLineStyle *style, const MpwcRecord *records, size_t n,
                         size_t enough, MpwcBuffer *lines)
{
    const MpwcBytes separator = {(const uint8_t *)style->separator, strlen(style->separator)};
    size_t word_bytes = 0;
    for (size_t i = 0; i < n; i++)
        word_bytes += records[i].word.size;
    while (word_bytes - records[n - 1].word.size > enough)
        word_bytes -= records[--n].word.size;
    if (!style->escape)
        format(separator, records, n, word_bytes, lines);
    for (size_t i = 0; style->escape && i < n; i++)
        format_escaped(separator, style->grouped, records[i], lines);
    return n;
}
