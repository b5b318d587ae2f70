#include "base/text.h"

const MpwcCharSet mpwc_line_ends = {
    .has['\n'] = true, .has['\r'] = true, .columns['\n'] = 1, .columns['\r'] = 1};

void mpwc_char_set_add(MpwcCharSet *set, uint8_t ascii)
{
    g_assert(ascii < 0x80);
    set->has[ascii] = true;
    set->columns[ascii % 16] |= (uint8_t)(1U << ascii / 16);
}

MpwcCharSet mpwc_char_set(const char *members)
{
    MpwcCharSet set = {0};
    for (; *members != '\0'; members++)
        mpwc_char_set_add(&set, (uint8_t)*members);
    return set;
}

static const uint8_t *find_before(const uint8_t *from, const uint8_t *end, int byte)
{
    const uint8_t *found = memchr(from, byte, (size_t)(end - from));
    return found != NULL ? found : end;
}

bool mpwc_lines_next(MpwcLines *lines, MpwcBytes *line)
{
    if (lines->rest.size == 0)
        return false;
    const uint8_t *start = lines->rest.data, *end = start + lines->rest.size;
    if (lines->feed == NULL || lines->feed < start)
        lines->feed = find_before(start, end, '\n');
    const uint8_t *stop = find_before(start, lines->feed, '\r');
    *line = (MpwcBytes){start, (size_t)(stop - start)};
    size_t ending = stop + 1 == lines->feed ? 2 : 1;
    lines->rest = mpwc_bytes_after(lines->rest, MIN(line->size + ending, lines->rest.size));
    return true;
}

static void clear_bad_line(gpointer bad)
{
    g_free(((MpwcBadLine *)bad)->why);
}

GArray *mpwc_bad_lines_new(void)
{
    GArray *lines = g_array_new(FALSE, FALSE, sizeof(MpwcBadLine));
    g_array_set_clear_func(lines, clear_bad_line);
    return lines;
}
