#include "words/wrapped.h"

#include "base/text.h"
#include "base/trim.h"

/* In characters: the margins that are tried, and how far short of one a full line may stop. */
#define NARROWEST 50
#define WIDEST    132
#define RAGGED    16

#define LEAST_LINES 5

static size_t count_characters(MpwcBytes line)
{
    size_t n = 0;
    for (size_t i = 0; i < line.size; i++)
        n += (line.data[i] & 0xC0) != 0x80;
    return n;
}

static bool starts_in_lower_case(MpwcBytes line)
{
    line = mpwc_trim_start(line);
    return g_unichar_islower(g_utf8_get_char_validated((const char *)line.data, (gssize)line.size));
}

static bool runs_on(MpwcBytes line, MpwcBytes next)
{
    line = mpwc_trim_end(line);
    return line.size > 0 && strchr(".!?", line.data[line.size - 1]) == NULL &&
           starts_in_lower_case(next);
}

/* There is a margin that few lines pass, and at which a third of them break off a sentence. */
bool mpwc_looks_wrapped(MpwcBytes text)
{
    size_t of_width[WIDEST + 2] = {0}, broken[WIDEST + 2] = {0}, all = 0;
    MpwcLines lines = {.rest = {text.data, MIN(text.size, MPWC_WRAPPED_BYTES)}};
    for (MpwcBytes line = {0}, next; mpwc_lines_next(&lines, &next); line = next) {
        const size_t width = count_characters(line), column = MIN(width, WIDEST + 1);
        all += width > 0;
        of_width[column]++;
        broken[column] += runs_on(line, next);
    }
    size_t wider = of_width[WIDEST + 1];
    for (size_t margin = WIDEST; margin >= NARROWEST && wider <= all / 20; margin--) {
        size_t full = 0;
        for (size_t width = margin - RAGGED; width <= margin; width++)
            full += broken[width];
        if (full >= MAX(all / 3, LEAST_LINES))
            return true;
        wider += of_width[margin];
    }
    return false;
}
