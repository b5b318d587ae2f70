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
    if (from == 0 && text.size > 0 && mpwc_ends_paragraph(before, text, 0))
        return 0;
    for (size_t at = MAX(from, 1); at < text.size;) {
        /* Most lines end in something visible. */
        const MpwcLane bytes = mpwc_lane_load(text.data + at);
        const MpwcLane ends = (MpwcLane)(((bytes == '\n') | (bytes == '\r')) &
                                         (mpwc_lane_load(text.data + at - 1) <= ' '));
        if (!mpwc_lane_any(ends))
            at += sizeof ends;
        else if ((at += mpwc_lane_first(ends)) < text.size &&
                 mpwc_ends_paragraph(before, text, at++))
            return at - 1;
    }
    return text.size;
}
