/* Judges mpwc's JSON extractor by Jansson's parser, for the unit tests and the fuzzer. */
#pragma once

#include "records/json.h"

#include <jansson.h>

/* False if the two disagree about the field a.b of a padded line. Counts in *judged the lines that
 * Jansson can speak to: it alone refuses lone surrogates, NaN, bad UTF-8 and huge numbers. */
static inline bool json_agrees(MpwcBytes line, size_t *judged)
{
    static const char *const path[] = {"a", "b", NULL};
    g_auto(MpwcBuffer) text = {0};
    const char *why = NULL;
    MpwcJsonResult result = mpwc_json_field(line, path, &text, &why);

    json_error_t error;
    json_t *root = json_loadb((const char *)line.data, line.size,
                              JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    if (root == NULL) {
        enum json_error_code code = json_error_code(&error);
        bool stricter = code == json_error_invalid_utf8 || code == json_error_numeric_overflow ||
                        code == json_error_null_byte_in_key || strstr(error.text, "Unicode") ||
                        strstr(error.text, "NaN") || memmem(line.data, line.size, "Infinity", 8);
        *judged += !stricter;
        return stricter || result == MPWC_JSON_BAD || result == MPWC_JSON_BLANK;
    }
    const json_t *field = json_object_get(json_object_get(root, "a"), "b");
    MpwcBytes value = {(const uint8_t *)json_string_value(field), json_string_length(field)};
    bool agrees =
        json_is_string(field)
            ? result == MPWC_JSON_FOUND && mpwc_bytes_equal(value, mpwc_buffer_bytes(&text))
            : result == (field == NULL || json_is_null(field) ? MPWC_JSON_ABSENT : MPWC_JSON_BAD);
    json_decref(root);
    ++*judged;
    return agrees;
}
