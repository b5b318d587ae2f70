#include "input/cutter.h"

void mpwc_cutter_clear(MpwcCutter *cutter)
{
    mpwc_buffer_clear(&cutter->carry);
}

static MpwcBytes take(MpwcCutter *cutter, size_t n)
{
    MpwcBytes taken = {cutter->rest.data, n};
    cutter->rest = mpwc_bytes_after(cutter->rest, n);
    cutter->position += n;
    if (cutter->framing->paragraphs) {
        cutter->line = mpwc_line_state_after(cutter->line, taken);
        if (cutter->stream->beyond)
            cutter->line_for_next = mpwc_line_state_after(cutter->line_for_next, taken);
    }
    return taken;
}

static MpwcCut give(MpwcCutter *cutter, MpwcBytes bytes, MpwcBytes *text)
{
    *text = bytes;
    cutter->offset = cutter->position - bytes.size;
    cutter->last_given = bytes.data[bytes.size - 1];
    cutter->gave = true;
    return MPWC_CUT_TEXT;
}

/* The index in `rest`, at the start of a block, of the first unit's last byte; or else its size. */
static size_t first_end(const MpwcCutter *cutter)
{
    if (cutter->framing->framer != NULL)
        return cutter->first_framed > 0 ? cutter->first_framed - 1 : cutter->rest.size;
    if (cutter->framing->paragraphs)
        return mpwc_find_paragraph_end(cutter->line, cutter->rest, 0);
    size_t size = 0;
    while (size < cutter->rest.size && !cutter->framing->boundaries->has[cutter->rest.data[size]])
        size++;
    return size;
}

static bool ends_unit(const MpwcCutter *cutter, MpwcLineState line, size_t at)
{
    return cutter->framing->boundaries->has[cutter->rest.data[at]] &&
           (!cutter->framing->paragraphs || mpwc_ends_paragraph(line, cutter->rest, at));
}

/* How much of `rest` is whole units. */
static size_t whole_units(const MpwcCutter *cutter)
{
    if (cutter->framing->framer != NULL)
        return cutter->framed_to - MIN(cutter->position, cutter->framed_to);
    size_t size = cutter->rest.size;
    while (size > 0 && !ends_unit(cutter, cutter->line, size - 1))
        size--;
    return size;
}

static void frame(MpwcCutter *cutter)
{
    MpwcFramer *framer = cutter->framing->framer;
    size_t last;
    framer->scan(framer, cutter->rest, &cutter->first_framed, &last);
    cutter->framed_to = cutter->position + last;
}

/* Reads on in a unit that began before this block. */
static MpwcCut continue_unit(MpwcCutter *cutter, MpwcBytes *text)
{
    const size_t size = first_end(cutter);
    bool unwanted = cutter->leading || cutter->dropping;
    if (!unwanted && cutter->carry.size + size > cutter->limit) {
        cutter->offset = cutter->position - cutter->carry.size;
        cutter->dropping = true;
        cutter->owed -= cutter->carry.size;
        mpwc_buffer_clear(&cutter->carry);
        return MPWC_CUT_TOO_LONG;
    }
    bool complete = size < cutter->rest.size;
    /* The next piece cannot see a blank line that starts before it does, and waits for another. */
    cutter->done =
        complete && cutter->stream->beyond && ends_unit(cutter, cutter->line_for_next, size);
    MpwcBytes bytes = take(cutter, size + complete);
    if (!unwanted)
        mpwc_buffer_append(&cutter->carry, bytes.data, bytes.size);
    if (cutter->dropping)
        cutter->owed -= bytes.size;
    if (!complete)
        return MPWC_CUT_MORE;
    cutter->leading = cutter->dropping = false;
    if (!unwanted)
        return give(cutter, mpwc_buffer_bytes(&cutter->carry), text);
    cutter->last = bytes.data[size];
    return MPWC_CUT_MORE;
}

/* Gives the block's whole units, or starts to carry the one that it ends in. */
static MpwcCut take_units(MpwcCutter *cutter, MpwcBytes *text)
{
    const size_t size = whole_units(cutter);
    if (size > 0)
        return give(cutter, take(cutter, size), text);
    MpwcBytes start = take(cutter, cutter->rest.size);
    mpwc_buffer_append(&cutter->carry, start.data, start.size);
    return MPWC_CUT_MORE;
}

static MPWC_CHECKED bool read_block(MpwcCutter *cutter, GError **error)
{
    if (!mpwc_stream_next(cutter->stream, &cutter->rest, error))
        return false;
    const char *unclosed = cutter->framing->unclosed;
    return unclosed == NULL || cutter->rest.size > 0 || cutter->carry.size > 0 ||
           cutter->dropping || cutter->last != ',' ||
           mpwc_fail(error, MPWC_ERROR_INPUT, "%s", unclosed);
}

MpwcCut mpwc_cutter_next(MpwcCutter *cutter, MpwcBytes *text, GError **error)
{
    if (cutter->position == 0)
        cutter->last = '\n';
    if (cutter->gave) {
        cutter->last = cutter->last_given;
        cutter->carry.size = 0;
        cutter->gave = false;
    }
    if (cutter->done)
        return MPWC_CUT_END;
    if (cutter->rest.size == 0) {
        if (!read_block(cutter, error)) {
            cutter->owed -= cutter->carry.size;
            cutter->offset = cutter->position;
            return MPWC_CUT_FAILED;
        }
        cutter->owed += cutter->stream->beyond ? 0 : cutter->rest.size;
        if (cutter->framing->framer != NULL && cutter->rest.size > 0)
            frame(cutter);
    }
    bool beyond = cutter->stream->beyond;
    if (cutter->rest.size == 0 ||
        (cutter->leading && beyond && cutter->line == cutter->line_for_next)) {
        cutter->done = true;
        cutter->at_end = !cutter->leading;
        return cutter->carry.size > 0 ? give(cutter, mpwc_buffer_bytes(&cutter->carry), text)
                                      : MPWC_CUT_END;
    }
    return cutter->leading || cutter->dropping || cutter->carry.size > 0 || beyond
               ? continue_unit(cutter, text)
               : take_units(cutter, text);
}
