#include "cli/values.h"

#include "base/error.h"

#include <inttypes.h>

bool mpwc_parse_number(const char *text, uint64_t least, uint64_t most, uint64_t *number,
                       GError **error)
{
    guint64 parsed;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &parsed, NULL))
        return mpwc_fail(error, MPWC_ERROR_USAGE,
                         "'%s' is not a whole number from %" PRIu64 " to %" PRIu64, text, least,
                         most);
    *number = parsed;
    return true;
}

bool mpwc_parse_size(const char *text, uint64_t *size, GError **error)
{
    static const char units[] = "KMGT";
    char *rest;
    double bytes = g_ascii_strtod(text, &rest);
    const char *unit = *rest != '\0' ? strchr(units, g_ascii_toupper(*rest)) : NULL;
    if (unit != NULL) {
        bytes *= (double)((uint64_t)1 << 10 * (unit - units + 1));
        rest += 1 + (rest[1] == 'i');
    }
    rest += g_ascii_toupper(*rest) == 'B';
    if (!g_ascii_isdigit(*text) || *rest != '\0' || bytes > (double)((uint64_t)1 << 60))
        return mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is not a size such as 512M or 4G", text);
    *size = (uint64_t)bytes;
    return true;
}

void mpwc_append_choice(GString *choices, const char *name)
{
    g_string_append_printf(choices, "%s%s", choices->len > 0 ? "|" : "", name);
}

bool mpwc_fail_choice(const char *text, const char *choices, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is not one of %s", text, choices);
}

/* Takes the escape after a backslash off *text. Not g_strcompress(), which has no NUL, no \x and no
 * way to fail. */
static int take_escape(const char **text)
{
    static const char names[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    const char *name = **text != '\0' ? strchr(names, **text) : NULL;
    if (name != NULL) {
        (*text)++;
        return meanings[name - names];
    }
    bool hex = **text == 'x';
    int base = hex ? 16 : 8, value = 0, digits = 0;
    for (*text += hex; digits < (hex ? 2 : 3); digits++, (*text)++) {
        int digit = g_ascii_xdigit_value(**text);
        if (digit < 0 || digit >= base)
            break;
        value = value * base + digit;
    }
    return digits > 0 && value <= UINT8_MAX ? value : -1;
}

GString *mpwc_parse_escapes(const char *text, GError **error)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    while (*text != '\0') {
        int c = (unsigned char)*text++;
        if (c == '\\')
            c = take_escape(&text);
        if (c < 0) {
            mpwc_fail(error, MPWC_ERROR_USAGE, "unknown escape; write a backslash as \\\\");
            return NULL;
        }
        g_string_append_c(bytes, (char)c);
    }
    return g_steal_pointer(&bytes);
}

bool mpwc_parse_characters(const char *text, MpwcCharSet *set, GError **error)
{
    g_autoptr(GString) bytes = mpwc_parse_escapes(text, error);
    if (bytes == NULL)
        return false;
    for (size_t i = 0; i < bytes->len; i++) {
        uint8_t c = (uint8_t)bytes->str[i];
        if (c >= 0x80)
            return mpwc_fail(error, MPWC_ERROR_USAGE,
                             "only ASCII characters can be given; try --words unicode");
        mpwc_char_set_add(set, c);
    }
    return true;
}
