#include "base/key.h"

#include <stdio.h>

void mpwc_key_name_group(MpwcBytes group, MpwcBuffer *to)
{
    static const uint8_t meanings[UINT8_MAX + 1] = {
        ['t'] = '\t', ['r'] = '\r', ['n'] = '\n', ['\\'] = '\\'};
    const uint8_t *const tab = group.data + group.size - 1;
    for (const uint8_t *at = group.data; at < tab;) {
        if (*at == '\\' && meanings[at[1]] != 0) {
            mpwc_buffer_append_byte(to, meanings[at[1]]);
            at += 2;
        } else if (*at < 0x80) {
            mpwc_buffer_append_byte(to, *at++);
        } else if (g_unichar_validate(g_utf8_get_char_validated((const char *)at, tab - at))) {
            const size_t size = (size_t)g_utf8_skip[*at];
            mpwc_buffer_append(to, at, size);
            at += size;
        } else {
            char escape[sizeof "\\xff"];
            mpwc_buffer_append(to, escape,
                               (size_t)snprintf(escape, sizeof escape, "\\x%02x", *at++));
        }
    }
}
