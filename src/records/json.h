/* Takes the strings at some paths out of a JSON value, and checks the syntax of all of it.
 *
 * Beyond RFC 8259 it accepts NaN and Infinity, which Python writes, and bytes that are not UTF-8.
 * Of duplicate keys, the last counts. All text passed in is padded. */
#pragma once

#include "records/coverage.h"
#include "records/strings.h"

#define MPWC_JSON_DEPTH_LIMIT 1024

typedef struct MpwcJsonQuery MpwcJsonQuery;

/* Fails with MPWC_ERROR_USAGE if JSON is to be grouped by what is not the path of one value. */
MPWC_CHECKED bool mpwc_json_check_group(const MpwcFields *fields, GError **error);

/* For fields->json_paths and fields->group, which must be paths. NULL asks for nothing.
 * If the values are the elements of a file's one array, a path may also start from that array: JSON
 * Lines of arrays are such a file when they have only one line. */
MpwcJsonQuery *mpwc_json_query_new(const MpwcFields *fields, bool of_elements);
void mpwc_json_query_free(MpwcJsonQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcJsonQuery, mpwc_json_query_free)

/* The syntax error of text that is sound as far as it goes. */
extern const char mpwc_json_unfinished[];

typedef struct {
    const char *syntax_error, *type_error; /* NULL if there is none */
    size_t size;                           /* of the value, or of the text before a syntax error */
    MpwcFieldSet found;
} MpwcJsonResult;

/* Reads the value that the text starts with; if `one_line`, no further than a line end. Adds to
 * `strings`, even if it then finds an error. */
MpwcJsonResult mpwc_json_read(MpwcJsonQuery *query, MpwcBytes text, bool one_line,
                              MpwcStrings *strings);

/* The same, for the syntax alone. */
MpwcJsonResult mpwc_json_check(MpwcBytes text, bool one_line);

/* Whether the elements of a sound array have a field that the query would miss if the array were
 * one record. The query is not `of_elements`. */
bool mpwc_json_holds_records(MpwcJsonQuery *query, MpwcBytes array);

/* The string, or the number or boolean as written, at a path. Empty if there is none, or if the
 * text is not one value. */
char *mpwc_json_scalar(MpwcBytes text, const char *path);

/* The first few paths to strings in a value, as a list for a message. */
char *mpwc_json_paths_to_text(MpwcBytes text);
