/* A paragraph ends with a blank line: one that holds nothing but spaces, tabs and form feeds.
 *
 * It ends at the first byte of that line's end. Whether a byte does so depends only on the text
 * from the line end before it, so a reader that starts anywhere finds the same ends from there on.
 */
#pragma once

#include "base/bytes.h"

/* What is known of the line under way. A reader that has seen no line end must assume text. */
typedef enum {
    MPWC_LINE_HAS_TEXT,
    MPWC_LINE_AFTER_CR, /* an LF would still belong to the line before */
    MPWC_LINE_BLANK,
} MpwcLineState;

/* In each of these, `before` is the state at the start of `text`. */

MpwcLineState mpwc_line_state_after(MpwcLineState before, MpwcBytes text);

/* Whether the byte at this index is the last of a paragraph. */
bool mpwc_ends_paragraph(MpwcLineState before, MpwcBytes text, size_t at);

/* The first such index from `from` on, or else the size of the text, which is padded. */
size_t mpwc_find_paragraph_end(MpwcLineState before, MpwcBytes text, size_t from);
