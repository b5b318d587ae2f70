#include "records/json_framer.h"

#include "records/search.h"

typedef struct {
    MpwcFramer base;
    MpwcJsonLayout layout;
    uint64_t depth;
    bool in_array; /* the outermost bracket is that of an array whose elements are records */
    bool in_string, escaped;
    bool line_start;  /* nothing has come since a line end */
    bool wants_value; /* the last token was one that a value may follow */
} Framer;

/* Returns the place after the string, or `end`. No string holds a line end, so one that was left
 * open spoils only its own line. */
MPWC_INLINE const uint8_t *pass_string(Framer *framer, const uint8_t *at, const uint8_t *end)
{
    while (at < end) {
        if (framer->escaped) {
            framer->escaped = false;
            at += *at != '\n';
            continue;
        }
        at = mpwc_find_byte(at, end, '"', '\\', '\n');
        if (at == end)
            break;
        if (*at != '\\') {
            framer->in_string = false;
            return at + (*at == '"');
        }
        framer->escaped = true;
        at++;
    }
    return end;
}

/* Takes a byte outside strings, and says whether a record ends with it. */
MPWC_INLINE bool take_byte(Framer *framer, uint8_t c)
{
    framer->line_start = c == '\n';
    if (c <= ' ')
        return c == '\n' && framer->depth == 0;
    framer->wants_value = c == '[' || c == ',' || c == ':';
    framer->in_string = c == '"';
    if (framer->depth == 0)
        framer->in_array = c == '[' && framer->layout == MPWC_JSON_ARRAY;
    framer->depth += c == '{' || c == '[';
    if ((c == '}' || c == ']') && framer->depth > 0)
        return --framer->depth == 0;
    return c == ',' && framer->depth == 1 && framer->in_array;
}

/* A brace that starts a line where no value may stand starts a record: the last was left open. */
MPWC_INLINE bool is_fresh_start(const Framer *framer, uint8_t c)
{
    return c == '{' && framer->line_start && !framer->wants_value && framer->depth > 0 &&
           !framer->in_array;
}

MPWC_INLINE void frame(Framer *state, MpwcBytes text, bool all, size_t *first, size_t *last)
{
    Framer framer = *state; /* in registers */
    *first = *last = 0;
    for (const uint8_t *at = text.data, *end = at + text.size; at < end && (all || *first == 0);) {
        bool ends = false;
        if (framer.in_string) {
            at = pass_string(&framer, at, end);
        } else if (is_fresh_start(&framer, *at)) {
            framer.depth = 0;
            ends = true;
        } else {
            ends = take_byte(&framer, *at++);
        }
        if (ends)
            mpwc_framer_mark((size_t)(at - text.data), first, last);
    }
    *state = framer;
}

static void scan(MpwcFramer *framer, MpwcBytes text, size_t *first, size_t *last)
{
    frame((Framer *)framer, text, true, first, last);
}

MpwcFramer *mpwc_json_framer_new(MpwcJsonLayout layout)
{
    Framer *framer = g_new(Framer, 1);
    *framer = (Framer){{scan, mpwc_framer_free}, layout};
    return &framer->base;
}

size_t mpwc_json_frame_one(MpwcJsonLayout layout, bool in_array, MpwcBytes text)
{
    Framer framer = {.layout = layout, .depth = in_array, .in_array = in_array};
    size_t first, last;
    frame(&framer, text, false, &first, &last);
    return first;
}
