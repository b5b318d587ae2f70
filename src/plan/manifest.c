#include "plan/manifest.h"

#include "base/error.h"
#include "base/io.h"
#include "base/json_text.h"
#include "records/json.h"
#include "result/layout.h"

#include <inttypes.h>

static const char *const kind_names[MPWC_COUNTS_KINDS] = {"unknown", "occurrences", "lines",
                                                          "files"};
static const char *const fold_keys[MPWC_FOLDS] = {"lowercase", "unicode_words",
                                                  "invalid_utf8_replaced"};
static const char *const booleans[] = {"false", "true"};
static const struct {
    const char *key;
    bool is_text; /* and not a number or a boolean */
} settings[MPWC_SETTINGS] = {
    [MPWC_SETTING_BY] = {"by", true},
    [MPWC_SETTING_LINES] = {"words_are_lines"},
    [MPWC_SETTING_LEAST_NGRAM] = {"least_ngram"},
    [MPWC_SETTING_SPAN] = {"span", true},
    [MPWC_SETTING_MARKERS] = {"markers"},
    [MPWC_SETTING_LOCALE] = {"locale", true},
    [MPWC_SETTING_ONLY] = {"only_sha256", true},
    [MPWC_SETTING_SEPARATOR] = {"separator", true},
    [MPWC_SETTING_ROWS] = {"part_format", true},
};

MpwcKeyShape mpwc_manifest_keys(const MpwcManifest *manifest)
{
    return (MpwcKeyShape){manifest->settings[MPWC_SETTING_BY] != NULL,
                          manifest->settings[MPWC_SETTING_LINES] != NULL};
}

bool mpwc_manifest_counts_documents(const MpwcManifest *manifest)
{
    return manifest->counts == MPWC_COUNTS_LINES || manifest->counts == MPWC_COUNTS_FILES;
}

const char *mpwc_count_kind_name(MpwcCountKind kind)
{
    return kind_names[kind];
}

static void append_setting(GString *json, MpwcSetting setting, const char *value)
{
    const bool is_bare = g_str_equal(value, "true") || value[strspn(value, "0123456789")] == '\0';
    g_autofree char *quoted = mpwc_json_quote(value);
    g_string_append_printf(json, "  \"%s\": %s,\n", settings[setting].key,
                           settings[setting].is_text || !is_bare ? quoted : value);
}

char *mpwc_manifest_format(const MpwcManifest *manifest)
{
    GString *json = g_string_new(NULL);
    g_string_printf(json,
                    "{\n  \"format\": %d,\n  \"parts\": %" PRIu64 ",\n  \"lines\": %" PRIu64
                    ",\n  \"counts\": \"%s\",\n  \"ngram\": %" PRIu64 ",\n",
                    MPWC_FORMAT, manifest->parts, manifest->lines, kind_names[manifest->counts],
                    manifest->ngram);
    for (size_t i = 0; i < MPWC_FOLDS; i++)
        g_string_append_printf(json, "  \"%s\": %s,\n", fold_keys[i],
                               booleans[manifest->folded[i]]);
    for (MpwcSetting i = 0; i < MPWC_SETTINGS; i++) {
        if (manifest->settings[i] != NULL)
            append_setting(json, i, manifest->settings[i]);
    }
    g_string_append_printf(json, "  \"top\": %" PRIu64 ",\n  \"min_count\": %" PRIu64 "\n}\n",
                           manifest->top, manifest->min_count);
    return g_string_free(json, FALSE);
}

static bool get_number(MpwcBytes json, const char *key, uint64_t least, uint64_t most,
                       uint64_t *number)
{
    g_autofree char *text = mpwc_json_scalar(json, key);
    return g_ascii_string_to_unsigned(text, 10, least, most, number, NULL);
}

static bool get_choice(MpwcBytes json, const char *key, const char *const *names, size_t n,
                       size_t *choice)
{
    g_autofree char *text = mpwc_json_scalar(json, key);
    for (*choice = 0; *choice < n; ++*choice) {
        if (g_str_equal(text, names[*choice]))
            return true;
    }
    return false;
}

static bool get_all(MpwcBytes json, MpwcManifest *manifest)
{
    for (size_t i = 0; i < MPWC_SETTINGS; i++) {
        g_autofree char *value = mpwc_json_scalar(json, settings[i].key);
        const bool is_off = *value == '\0' || (!settings[i].is_text && g_str_equal(value, "false"));
        manifest->settings[i] = is_off ? NULL : g_intern_string(value);
    }
    size_t choice;
    for (size_t i = 0; i < MPWC_FOLDS; i++) {
        if (!get_choice(json, fold_keys[i], booleans, G_N_ELEMENTS(booleans), &choice))
            return false;
        manifest->folded[i] = choice != 0;
    }
    if (!get_choice(json, "counts", kind_names, MPWC_COUNTS_KINDS, &choice))
        return false;
    manifest->counts = (MpwcCountKind)choice;
    return get_number(json, "parts", 1, MPWC_PARTS_LIMIT, &manifest->parts) &&
           get_number(json, "lines", 0, UINT64_MAX, &manifest->lines) &&
           get_number(json, "ngram", 0, UINT64_MAX, &manifest->ngram) &&
           get_number(json, "top", 0, UINT64_MAX, &manifest->top) &&
           get_number(json, "min_count", 1, UINT64_MAX, &manifest->min_count);
}

bool mpwc_manifest_read(const char *directory, MpwcManifest *manifest, GError **error)
{
    g_autofree char *path = g_build_filename(directory, MPWC_MANIFEST_NAME, NULL);
    g_autofree char *text = mpwc_read_start(path, MPWC_MANIFEST_LIMIT);
    return text != NULL ? mpwc_manifest_parse(directory, text, manifest, error)
                        : mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", path);
}

bool mpwc_manifest_parse(const char *directory, const char *text, MpwcManifest *manifest,
                         GError **error)
{
    g_autofree char *path = g_build_filename(directory, MPWC_MANIFEST_NAME, NULL);
    g_auto(MpwcBuffer) buffer = {0};
    mpwc_buffer_append(&buffer, text, strlen(text));
    MpwcBytes json = mpwc_buffer_bytes(&buffer);
    uint64_t format;
    bool has_format = json.size > 0 && get_number(json, "format", MPWC_FORMAT, UINT64_MAX, &format);
    if (has_format && format > MPWC_FORMAT)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: this result is in format %" PRIu64
                         ", and this mpwc knows formats up to %d; use a later mpwc",
                         directory, format, MPWC_FORMAT);
    return (has_format && get_all(json, manifest)) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: it is damaged; restore it, or remove it to have the parts taken as they "
                     "are",
                     path);
}
