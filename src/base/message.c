#include "base/message.h"

#include <stdio.h>

bool mpwc_is_unsafe(gunichar c)
{
    return !g_unichar_validate(c) || g_unichar_iscntrl(c) || (c >= 0x2028 && c <= 0x202E) ||
           (c >= 0x2066 && c <= 0x2069);
}

char *mpwc_escape(const char *text, size_t size)
{
    GString *safe = g_string_new(NULL);
    for (const char *end = text + size; text < end;) {
        gunichar c = g_utf8_get_char_validated(text, end - text);
        if (mpwc_is_unsafe(c)) {
            g_string_append_printf(safe, "\\x%02x", (unsigned char)*text++);
        } else {
            g_string_append_unichar(safe, c);
            text = g_utf8_next_char(text);
        }
    }
    return g_string_free(safe, FALSE);
}

void mpwc_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *safe = mpwc_escape(message, strlen(message));
    (void)fprintf(stderr, "mpwc: %s\n", safe);
}
