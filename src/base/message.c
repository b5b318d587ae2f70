#include "base/message.h"

#include <inttypes.h>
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

void mpwc_add_note(GPtrArray *notes, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_ptr_array_add(notes, g_strdup_vprintf(format, args));
    va_end(args);
}

char *mpwc_format_amount(double amount, const char *unit)
{
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t scale = 0;
    for (; amount >= 999.5 && scale + 1 < G_N_ELEMENTS(prefixes); scale++)
        amount /= 1000;
    int decimals = scale == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
    return g_strdup_printf("%.*f %s%s%s", decimals, amount, prefixes[scale],
                           scale > 0 && strlen(unit) > 1 ? " " : "", unit);
}

char *mpwc_format_number(uint64_t number)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" PRIu64, number);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *mpwc_format_count(uint64_t n, const char *noun)
{
    g_autofree char *number = mpwc_format_number(n);
    return g_strdup_printf("%s %s%s", number, noun, n == 1 ? "" : "s");
}

static char *quote(const char *word)
{
    static const char plain[] = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "%+,-./:=@_";
    if (*word != '\0' && word[strspn(word, plain)] == '\0')
        return g_strdup(word);
    g_autofree char *safe = mpwc_escape(word, strlen(word));
    if (g_str_equal(safe, word))
        return g_shell_quote(word);
    g_autoptr(GString) body = g_string_new(NULL);
    for (; *word != '\0'; word++) {
        if (*word == '\\' || *word == '\'')
            g_string_append_c(body, '\\');
        g_string_append_c(body, *word);
    }
    g_autofree char *escaped = mpwc_escape(body->str, body->len);
    return g_strconcat("$'", escaped, "'", NULL);
}

char *mpwc_format_command(char *const *words)
{
    GString *line = g_string_new(NULL);
    for (; *words != NULL; words++) {
        g_autofree char *quoted = quote(*words);
        g_string_append(line->len > 0 ? g_string_append_c(line, ' ') : line, quoted);
    }
    return g_string_free(line, FALSE);
}
