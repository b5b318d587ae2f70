/* Judges mpwc's JSON extractor by Jansson's parser, for the unit tests and the fuzzer. */
#pragma once

#include "records/json.h"

#include <jansson.h>

static inline void json_add(const char *string, size_t size, GString *strings)
{
    if (size > 0)
        g_string_append_c(g_string_append_len(strings, string, (gssize)size), '|');
}

/* False if the value holds more than strings and nulls. */
static inline bool json_collect(const json_t *value, GString *strings)
{
    json_add(json_string_value(value), json_string_length(value), strings);
    bool is_text =
        value == NULL || json_is_null(value) || json_is_string(value) || json_is_array(value);
    for (size_t i = 0; i < json_array_size(value); i++)
        is_text &= json_collect(json_array_get(value, i), strings);
    return is_text;
}

/* False if the two disagree about the field a.b of a padded line. Counts in *judged the lines that
 * Jansson can speak to: it alone refuses lone surrogates, NaN, bad UTF-8 and huge numbers. */
static inline bool json_agrees(MpwcBytes line, size_t *judged)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (char[]){"a.b"});
    g_autoptr(MpwcJsonQuery) query = mpwc_json_query_new(&(MpwcFields){paths}, false);
    g_auto(MpwcStrings) strings = {0};
    const MpwcJsonResult result = mpwc_json_read(query, line, true, &strings);
    size_t size = result.size;
    while (size < line.size && (line.data[size] == ' ' || line.data[size] == '\t'))
        size++;
    const bool is_json = result.syntax_error == NULL && size == line.size;

    json_error_t error;
    json_t *root = json_loadb((const char *)line.data, line.size,
                              JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, &error);
    if (root == NULL) {
        enum json_error_code code = json_error_code(&error);
        bool stricter = code == json_error_invalid_utf8 || code == json_error_numeric_overflow ||
                        code == json_error_null_byte_in_key || strstr(error.text, "Unicode") ||
                        strstr(error.text, "NaN") || memmem(line.data, line.size, "Infinity", 8);
        *judged += !stricter;
        return stricter || !is_json;
    }
    const json_t *field = json_object_get(json_object_get(root, "a"), "b");
    g_autoptr(GString) expected = g_string_new(NULL);
    const bool is_text = json_collect(field, expected);
    g_autoptr(GString) taken = g_string_new(NULL);
    for (size_t at = 0; at < strings.extents.size; at += sizeof(MpwcExtent)) {
        MpwcExtent extent;
        memcpy(&extent, strings.extents.data + at, sizeof extent);
        json_add((const char *)strings.text.data + extent.start, extent.end - extent.start, taken);
    }
    const bool agrees =
        is_json && is_text == (result.type_error == NULL) &&
        (!is_text || (g_string_equal(expected, taken) &&
                      (result.found != 0) == (field != NULL && !json_is_null(field))));
    json_decref(root);
    ++*judged;
    return agrees;
}
