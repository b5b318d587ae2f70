#include "words/dialect.h"

static const struct {
    const char *name; /* after the backslash; the negation has its first letter in upper case */
    const char *members;
} classes[] = {
    {"w", "a-zA-Z0-9_"},
    {"d", "0-9"},
    {"s", "\\x20\\t-\\r"},
    {"p{Space}", "\\x20\\t-\\r"},
    {"p{Blank}", "\\x20\\t"},
    {"p{Lower}", "a-z"},
    {"p{Upper}", "A-Z"},
    {"p{Alpha}", "a-zA-Z"},
    {"p{Digit}", "0-9"},
    {"p{Alnum}", "a-zA-Z0-9"},
    {"p{XDigit}", "0-9a-fA-F"},
    {"p{Punct}", "\\x21-\\x2F\\x3A-\\x40\\x5B-\\x60\\x7B-\\x7E"},
    {"p{Graph}", "\\x21-\\x7E"},
    {"p{Print}", "\\x20-\\x7E"},
    {"p{Cntrl}", "\\x00-\\x1F\\x7F"},
};

/* For the text after a backslash: appends its class, if it is one, and returns the bytes used. */
static size_t translate_class(MpwcBytes escape, MpwcBuffer *to)
{
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        const char *name = classes[i].name;
        if (g_ascii_tolower((char)escape.data[0]) != name[0] ||
            !mpwc_bytes_have_prefix(mpwc_bytes_after(escape, 1), name + 1, strlen(name + 1)))
            continue;
        g_autofree char *set = g_strdup_printf("[%s%s]", g_ascii_isupper(escape.data[0]) ? "^" : "",
                                               classes[i].members);
        mpwc_buffer_append(to, set, strlen(set));
        return strlen(name);
    }
    return 0;
}

void mpwc_dialect_translate(MpwcBytes pattern, MpwcBuffer *to)
{
    /* Java's flag for Unicode classes, which are ICU's default. */
    if (mpwc_bytes_have_prefix(pattern, "(?U)", 4)) {
        mpwc_buffer_append(to, pattern.data + 4, pattern.size - 4);
        return;
    }
    for (bool quoted = false; pattern.size > 0;) {
        size_t size = 1, translated = 0;
        if (pattern.data[0] == '\\' && pattern.size > 1 && (!quoted || pattern.data[1] == 'E')) {
            quoted = pattern.data[1] == 'Q';
            translated = translate_class(mpwc_bytes_after(pattern, 1), to);
            size += MAX(translated, 1);
        }
        if (translated == 0)
            mpwc_buffer_append(to, pattern.data, size);
        pattern = mpwc_bytes_after(pattern, size);
    }
}

bool mpwc_dialect_literal(MpwcBytes pattern, MpwcBuffer *to)
{
    size_t before = to->size;
    for (size_t i = 0; i < pattern.size; i++) {
        bool escaped = pattern.data[i] == '\\' && i + 1 < pattern.size;
        uint8_t c = pattern.data[i += escaped];
        if (escaped ? !g_ascii_ispunct(c) : !g_ascii_isprint(c) || strchr("\\^$.|?*+()[]{}", c)) {
            to->size = before;
            return false;
        }
        mpwc_buffer_append_byte(to, c);
    }
    return true;
}
