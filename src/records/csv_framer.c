#include "records/csv_framer.h"

#include "records/csv_cells.h"

/* Only runs of quotes change the state, so the framer hops from one to the next. */
typedef struct {
    MpwcFramer base;
    uint8_t separator;
    bool bare;
    size_t head; /* the bytes before the first row that are still to come */
    bool quoted;
    uint8_t before; /* the byte before the text */

    /* The run that the last text ended in. */
    uint64_t quotes;
    bool starts_cell;
} Framer;

/* What MpwcFramer.scan is to give. */
typedef struct {
    const uint8_t *text;
    size_t first, last;
} Ends;

MPWC_INLINE bool ends_cell(const Framer *framer, uint8_t c)
{
    return c == framer->separator || mpwc_is_line_end(c);
}

/* For text outside quotes. */
MPWC_INLINE void mark_rows(Ends *ends, const uint8_t *from, const uint8_t *to)
{
    while (to > from && !mpwc_is_line_end(to[-1]))
        to--;
    if (to == from)
        return;
    if (ends->first == 0)
        ends->first = (size_t)(mpwc_find_byte(from, to, '\n', '\r', '\r') + 1 - ends->text);
    ends->last = (size_t)(to - ends->text);
}

/* Takes a whole run of quotes, given the byte after it. Returns whether it shows that the quote
 * before was no opening one after all. */
MPWC_INLINE bool end_run(Framer *framer, uint8_t after)
{
    const bool odd = framer->quotes % 2 == 1;
    const bool literal = mpwc_csv_is_lenient(framer->separator) && framer->quoted && odd &&
                         !ends_cell(framer, after);
    if (!framer->quoted || literal)
        framer->quoted = odd && framer->starts_cell;
    else
        framer->quoted = !odd;
    framer->quotes = 0;
    return literal;
}

static void scan(MpwcFramer *base, MpwcBytes text, size_t *first, size_t *last)
{
    Framer framer = *(Framer *)base; /* in registers */
    const size_t passed = MIN(framer.head, text.size);
    const uint8_t *const start = text.data + passed, *const end = text.data + text.size;
    const uint8_t *opened = start;
    Ends ends = {text.data};
    framer.head -= passed;
    if (framer.head == 0)
        ends.first = ends.last = passed;
    for (const uint8_t *at = start; at < end;) {
        if (framer.quotes == 0) {
            const uint8_t *quote = framer.bare     ? end
                                   : framer.quoted ? mpwc_csv_pass_pairs(at, end)
                                                   : mpwc_find_byte(at, end, '"', '"', '"');
            if (!framer.quoted) {
                mark_rows(&ends, at, quote);
                opened = quote;
            }
            at = quote;
            framer.starts_cell = ends_cell(&framer, at > start ? at[-1] : framer.before);
        }
        for (; at < end && *at == '"'; at++)
            framer.quotes++;
        /* Only with tabs is a quote that its block leaves open taken as it stands, too. */
        if (at < end && end_run(&framer, *at) && framer.separator == '\t') {
            mark_rows(&ends, opened, at);
            opened = at;
        }
    }
    if (start < end)
        framer.before = end[-1];
    *(Framer *)base = framer;
    *first = ends.first;
    *last = ends.last;
}

MpwcFramer *mpwc_csv_framer_new(uint8_t separator, bool bare, size_t head)
{
    Framer *framer = g_new(Framer, 1);
    *framer = (Framer){{scan, mpwc_framer_free}, separator, bare, head, .before = '\n'};
    return &framer->base;
}
