#include "records/field_path.h"

#include "base/error.h"

#define EACH    "[]"
#define ESCAPED ".[\\"

/* Only brackets that end a key are steps, so that `a[]b` needs no escape. */
static bool ends_key(const char *text)
{
    while (g_str_has_prefix(text, EACH))
        text += strlen(EACH);
    return *text == '.' || *text == '\0';
}

static bool is_escaped(char c)
{
    return c != '\0' && strchr(ESCAPED, c) != NULL;
}

MpwcFieldPath *mpwc_field_path_parse(const char *text, GError **error)
{
    /* Each step takes at least a byte of the text. The keys are kept behind the steps. */
    const size_t size = strlen(text);
    g_autoptr(MpwcFieldPath) path = g_malloc0(sizeof *path + size * sizeof *path->steps + size + 1);
    uint8_t *out = (uint8_t *)&path->steps[size];
    for (const char *at = text; size > 0; at++) {
        const uint8_t *key = out;
        while (!ends_key(at)) {
            at += at[0] == '\\' && is_escaped(at[1]);
            *out++ = (uint8_t)*at++;
        }
        if (out > key) {
            path->steps[path->n++] = (MpwcBytes){key, (size_t)(out - key)};
            out++;
        } else if (at > text || *at == '.') {
            mpwc_fail(error, MPWC_ERROR_USAGE,
                      "'%s' is not a path such as text, meta.body or messages[].content", text);
            return NULL;
        }
        for (; g_str_has_prefix(at, EACH); at += strlen(EACH))
            path->n++;
        if (*at == '\0')
            break;
    }
    return g_steal_pointer(&path);
}

void mpwc_field_path_append(GString *text, MpwcBytes step)
{
    if (mpwc_step_is_each(step)) {
        g_string_append(text, EACH);
        return;
    }
    if (text->len > 0)
        g_string_append_c(text, '.');
    for (size_t i = 0; i < step.size; i++) {
        if (is_escaped((char)step.data[i]))
            g_string_append_c(text, '\\');
        g_string_append_c(text, (char)step.data[i]);
    }
}
