/* Writes text as JSON strings. Beside what JSON demands, all that mpwc_is_unsafe() is escaped: some
 * readers end a line at U+0085 or U+2028, and JSON is often shown on a terminal. */
#pragma once

#include "base/buffer.h"

/* Marks the bytes that may start a character that needs an escape. */
MPWC_INLINE MpwcLane mpwc_json_suspects(MpwcLane bytes)
{
    return (MpwcLane)((bytes < ' ') | (bytes == '"') | (bytes == '\\') | (bytes == 0x7F) |
                      ((bytes | 0x20) == 0xE2));
}

/* Appends padded UTF-8, without the quotes around it. */
void mpwc_json_escape(MpwcBytes text, MpwcBuffer *to);

/* Returns the whole string, with U+FFFD for bytes that are not UTF-8. */
char *mpwc_json_quote(const char *text);
