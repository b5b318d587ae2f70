#include "base/paragraphs.h"

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t' || byte == '\f';
}

MpwcLineState mpwc_line_state_after(MpwcLineState before, MpwcBytes text)
{
    size_t size = text.size;
    while (size > 0 && is_blank(text.data[size - 1]))
        size--;
    const MpwcLineState state = size == 0                     ? before
                                : text.data[size - 1] == '\r' ? MPWC_LINE_AFTER_CR
                                : text.data[size - 1] == '\n' ? MPWC_LINE_BLANK
                                                              : MPWC_LINE_HAS_TEXT;
    return state == MPWC_LINE_AFTER_CR && size < text.size ? MPWC_LINE_BLANK : state;
}

bool mpwc_ends_paragraph(MpwcLineState before, MpwcBytes text, size_t at)
{
    const uint8_t byte = text.data[at];
    if (byte != '\n' && byte != '\r')
        return false;
    const MpwcLineState state = mpwc_line_state_after(before, (MpwcBytes){text.data, at});
    return state == MPWC_LINE_BLANK || (state == MPWC_LINE_AFTER_CR && byte == '\r');
}

size_t mpwc_find_paragraph_end(MpwcLineState before, MpwcBytes text, size_t from)
{
    while (from < text.size && (text.data[from] > '\r' || !mpwc_ends_paragraph(before, text, from)))
        from++;
    return from;
}
