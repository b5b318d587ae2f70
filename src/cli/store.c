#include "cli/store.h"

#include "base/error.h"
#include "cli/values.h"
#include "plan/glob.h"
#include "records/field_path.h"
#include "stream/transcode.h"

static void *address_of(MpwcOptions *options, MpwcOptionField field)
{
    return (char *)options + field.offset;
}

static void set_integer(MpwcOptions *options, MpwcOptionField field, uint64_t value)
{
    void *address = address_of(options, field);
    if (field.size == sizeof(bool)) {
        *(bool *)address = value != 0;
    } else if (field.size == sizeof(unsigned)) {
        *(unsigned *)address = (unsigned)value;
    } else {
        g_assert(field.size == sizeof(uint64_t));
        *(uint64_t *)address = value;
    }
}

static GPtrArray *list_at(MpwcOptions *options, MpwcOptionField field)
{
    return *(GPtrArray **)address_of(options, field);
}

bool mpwc_store_flag(MpwcOptions *options, const MpwcOptionSpec *spec,
                     G_GNUC_UNUSED const char *value, G_GNUC_UNUSED GError **error)
{
    set_integer(options, spec->field, true);
    return true;
}

bool mpwc_store_number(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                       GError **error)
{
    uint64_t number;
    if (!mpwc_parse_number(value, spec->least, spec->most, &number, error))
        return false;
    set_integer(options, spec->field, number);
    return true;
}

bool mpwc_store_text(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                     G_GNUC_UNUSED GError **error)
{
    *(const char **)address_of(options, spec->field) = value;
    return true;
}

bool mpwc_store_item(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                     G_GNUC_UNUSED GError **error)
{
    g_ptr_array_add(list_at(options, spec->field), (char *)value);
    return true;
}

bool mpwc_store_glob(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                     GError **error)
{
    if (strchr(value, '/') != NULL)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is matched with names, which hold no /",
                         value);
    GPtrArray *alternatives = mpwc_glob_alternatives(value, error);
    if (alternatives != NULL)
        g_ptr_array_extend_and_steal(list_at(options, spec->field), alternatives);
    return alternatives != NULL;
}

char *mpwc_list_choices(const MpwcOptionSpec *spec)
{
    GString *names = g_string_new(NULL);
    for (const MpwcChoice *choice = spec->choices; choice->name != NULL; choice++)
        mpwc_append_choice(names, choice->name);
    return g_string_free(names, FALSE);
}

bool mpwc_store_choice(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                       GError **error)
{
    for (const MpwcChoice *choice = spec->choices; choice->name != NULL; choice++) {
        if (g_str_equal(value, choice->name)) {
            set_integer(options, choice->field, choice->value);
            return true;
        }
    }
    g_autofree char *names = mpwc_list_choices(spec);
    return mpwc_fail_choice(value, names, error);
}

bool mpwc_store_delimiters(MpwcOptions *options, G_GNUC_UNUSED const MpwcOptionSpec *spec,
                           const char *value, GError **error)
{
    options->delimiters = value;
    return mpwc_parse_characters(value, &options->rules.delimiters, error);
}

bool mpwc_store_json_field(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                           GError **error)
{
    g_autoptr(MpwcFieldPath) path = mpwc_field_path_parse(value, error);
    return path != NULL && mpwc_store_item(options, spec, value, error);
}

bool mpwc_store_orders(MpwcOptions *options, G_GNUC_UNUSED const MpwcOptionSpec *spec,
                       const char *value, GError **error)
{
    const char *dash = strchr(value + 1, '-');
    g_autofree char *first =
        g_strndup(value, dash != NULL ? (size_t)(dash - value) : strlen(value));
    uint64_t least, most;
    if (!mpwc_parse_number(first, 1, MPWC_NGRAM_LIMIT, &least, error) ||
        !mpwc_parse_number(dash != NULL ? dash + 1 : first, least, MPWC_NGRAM_LIMIT, &most, error))
        return false;
    options->rules.least_ngram = (unsigned)least;
    options->rules.ngram = (unsigned)most;
    return true;
}

bool mpwc_store_by(MpwcOptions *options, G_GNUC_UNUSED const MpwcOptionSpec *spec,
                   const char *value, GError **error)
{
    options->by = g_str_equal(value, "file")  ? MPWC_GROUP_BY_FILE
                  : g_str_equal(value, "dir") ? MPWC_GROUP_BY_DIRECTORY
                                              : MPWC_GROUP_BY_FIELD;
    if (options->by != MPWC_GROUP_BY_FIELD)
        return true;
    options->fields.group = value + (g_str_has_prefix(value, "./") ? strlen("./") : 0);
    return *options->fields.group != '\0' ||
           mpwc_fail(error, MPWC_ERROR_USAGE, "a field's name must follow ./");
}

bool mpwc_store_encoding(MpwcOptions *options, G_GNUC_UNUSED const MpwcOptionSpec *spec,
                         const char *value, GError **error)
{
    bool is_utf8 = false;
    if (!mpwc_encoding_check(value, &is_utf8, error))
        return false;
    options->encoding = is_utf8 ? NULL : value;
    return true;
}

bool mpwc_store_separator(MpwcOptions *options, G_GNUC_UNUSED const MpwcOptionSpec *spec,
                          const char *value, GError **error)
{
    g_autoptr(GString) separator = mpwc_parse_escapes(value, error);
    if (separator == NULL)
        return false;
    if (strlen(separator->str) < separator->len)
        return mpwc_fail(error, MPWC_ERROR_USAGE, "it cannot hold NUL; try \\x01");
    options->separator = g_string_chunk_insert(options->strings, separator->str);
    return true;
}

bool mpwc_store_memory(MpwcOptions *options, G_GNUC_UNUSED const MpwcOptionSpec *spec,
                       const char *value, GError **error)
{
    return mpwc_parse_size(value, &options->memory, error) &&
           (options->memory >= MPWC_MEMORY_LEAST ||
            mpwc_fail(error, MPWC_ERROR_USAGE, "'%s' is less than the least, 32M", value));
}

char *mpwc_list_codecs(G_GNUC_UNUSED const MpwcOptionSpec *spec)
{
    GString *names = g_string_new(NULL);
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        if ((*codec)->writable)
            mpwc_append_choice(names, (*codec)->name);
    }
    return g_string_free(names, FALSE);
}

bool mpwc_store_codec(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                      GError **error)
{
    for (const MpwcCodec *const *codec = mpwc_codecs; *codec != NULL; codec++) {
        if ((*codec)->writable && g_str_equal(value, (*codec)->name)) {
            options->codec = *codec;
            return true;
        }
    }
    g_autofree char *names = mpwc_list_codecs(spec);
    return mpwc_fail_choice(value, names, error);
}

char *mpwc_list_formats(G_GNUC_UNUSED const MpwcOptionSpec *spec)
{
    GString *names = g_string_new(NULL);
    for (const MpwcRowFormat *const *format = mpwc_row_formats; *format != NULL; format++)
        mpwc_append_choice(names, (*format)->name);
    return g_string_free(names, FALSE);
}

bool mpwc_store_format(MpwcOptions *options, const MpwcOptionSpec *spec, const char *value,
                       GError **error)
{
    for (const MpwcRowFormat *const *format = mpwc_row_formats; *format != NULL; format++) {
        if (g_str_equal(value, (*format)->name)) {
            options->format = *format;
            return true;
        }
    }
    g_autofree char *names = mpwc_list_formats(spec);
    return mpwc_fail_choice(value, names, error);
}
