#include "base/json_text.h"

#include "base/message.h"

static void append_escape(gunichar c, MpwcBuffer *to)
{
    static const char letters[0x80] = {
        ['"'] = '"', ['\\'] = '\\', ['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r'};
    mpwc_buffer_append_byte(to, '\\');
    const bool has_letter = c < sizeof letters && letters[c] != 0;
    mpwc_buffer_append_byte(to, has_letter ? (uint8_t)letters[c] : 'u');
    for (int shift = 12; !has_letter && shift >= 0; shift -= 4)
        mpwc_buffer_append_byte(to, (uint8_t) "0123456789abcdef"[c >> shift & 0xF]);
}

void mpwc_json_escape(MpwcBytes text, MpwcBuffer *to)
{
    for (;;) {
        const size_t plain = mpwc_lane_find(text, mpwc_json_suspects);
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, plain});
        if (plain == text.size)
            return;
        text = mpwc_bytes_after(text, plain);
        const gunichar c = g_utf8_get_char((const char *)text.data);
        const size_t size = MIN((size_t)g_utf8_skip[text.data[0]], text.size);
        if (c == '"' || c == '\\' || mpwc_is_unsafe(c))
            append_escape(c, to);
        else
            mpwc_buffer_append_padded(to, (MpwcBytes){text.data, size});
        text = mpwc_bytes_after(text, size);
    }
}

char *mpwc_json_quote(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(MpwcBuffer) padded = {0};
    g_auto(MpwcBuffer) json = {0};
    mpwc_buffer_append(&padded, valid, strlen(valid) + 1);
    mpwc_buffer_append_byte(&json, '"');
    mpwc_json_escape((MpwcBytes){padded.data, padded.size - 1}, &json);
    mpwc_buffer_append_byte(&json, '"');
    return g_strndup((const char *)json.data, json.size);
}
