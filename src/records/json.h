/* Takes one string field out of a line of JSON, and checks the syntax of the whole line.
 *
 * Beyond RFC 8259 it accepts NaN and Infinity, which Python writes, and bytes that are not UTF-8.
 * Of duplicate keys, the last counts. */
#pragma once

#include "base/buffer.h"

#define MPWC_JSON_DEPTH_LIMIT 1024

typedef enum {
    MPWC_JSON_FOUND,
    MPWC_JSON_ABSENT, /* missing or null */
    MPWC_JSON_BLANK,
    MPWC_JSON_BAD, /* see *why */
} MpwcJsonResult;

/* `line` is padded. `path` is the keys from the top down, then NULL. Appends the string, with its
 * escapes decoded, to `text` if it is found. */
MpwcJsonResult mpwc_json_field(MpwcBytes line, const char *const *path, MpwcBuffer *text,
                               const char **why);

/* Fails with MPWC_ERROR_USAGE unless the text is a path, such as meta.body. */
MPWC_CHECKED bool mpwc_json_path_check(const char *path, GError **error);
