/* What the formats share: counts, and rows whose words stand between quotes. */
#pragma once

#include "base/key.h"
#include "result/format.h"

#define MPWC_COUNT_DIGITS 20

/* Needs room for MPWC_COUNT_DIGITS, and returns the end. */
MPWC_INLINE uint8_t *mpwc_put_count(uint8_t *to, uint64_t count)
{
    /* Most counts have one digit and nearly all the rest two, in no pattern: no branch for those.
     */
    if (G_LIKELY(count < 100)) {
        to[0] = (uint8_t)('0' + count / 10);
        to += count >= 10;
        to[0] = (uint8_t)('0' + count % 10);
        return to + 1;
    }
    uint8_t digits[2 * MPWC_COUNT_DIGITS] = {0}, *first = digits + MPWC_COUNT_DIGITS;
    for (; count > 0; count /= 10)
        *--first = (uint8_t)('0' + count % 10);
    memcpy(to, first, MPWC_COUNT_DIGITS);
    return to + (digits + MPWC_COUNT_DIGITS - first);
}

MPWC_INLINE uint8_t *mpwc_put_text(uint8_t *to, const char *text)
{
    return mempcpy(to, text, strlen(text));
}

/* A row is `open`, the word, `before_count`, the count and `close`. With groups, `open_group`, the
 * group and `after_group` take the place of `open`. */
typedef struct {
    const char *open, *open_group, *after_group, *before_count, *close;
    /* Both take padded UTF-8. `escape` appends it, and `is_plain` says that it would be as it is.
     */
    bool (*is_plain)(MpwcBytes text);
    void (*escape)(MpwcBytes text, MpwcBuffer *to);
    bool is_unsafe; /* for a terminal, even when escaped */
} MpwcQuoting;

/* These append padded text as `quoting` has it. A group is as in a key, with its tab. */
void mpwc_quote_word(const MpwcQuoting *quoting, bool for_terminal, MpwcBytes word, MpwcBuffer *to);
void mpwc_quote_group(const MpwcQuoting *quoting, bool for_terminal, MpwcBytes group,
                      MpwcBuffer *to);

/* Does all of MpwcRowFormat.write. It is inlined, so that a constant `quoting` costs nothing. */
MPWC_INLINE void mpwc_write_quoted(const MpwcQuoting *quoting, const MpwcRowStyle *style,
                                   const MpwcRecord *records, size_t n, MpwcBuffer *rows)
{
    const bool grouped = style->grouped, for_terminal = style->escape && quoting->is_unsafe;
    MpwcBytes group = {0};
    g_auto(MpwcBuffer) opening = {0}; /* of that group's rows */
    for (size_t i = 0; i < n; i++) {
        MpwcBytes word = records[i].word;
        if (grouped && !mpwc_key_is_in(word, group)) {
            group = mpwc_key_group(word);
            opening.size = 0;
            mpwc_quote_group(quoting, for_terminal, group, &opening);
        }
        word = mpwc_bytes_after(word, group.size);
        /* The count and the punctuation fit in the room that is asked for beyond the texts. */
        uint8_t *to = mpwc_buffer_reserve(rows, opening.size + word.size + MPWC_PADDING);
        if (grouped)
            mpwc_copy_padded(to, opening.data, opening.size);
        to = grouped ? to + opening.size : mpwc_put_text(to, quoting->open);
        if (G_LIKELY(!for_terminal && quoting->is_plain(word))) {
            mpwc_copy_padded(to, word.data, word.size);
            to += word.size;
        } else {
            rows->size = (size_t)(to - rows->data);
            mpwc_quote_word(quoting, for_terminal, word, rows);
            to = mpwc_buffer_reserve(rows, MPWC_PADDING);
        }
        to = mpwc_put_count(mpwc_put_text(to, quoting->before_count), records[i].count);
        rows->size = (size_t)(mpwc_put_text(to, quoting->close) - rows->data);
    }
}

/* Appends what mpwc_escape() makes of the text. */
void mpwc_append_for_terminal(MpwcBuffer *to, MpwcBytes text);
