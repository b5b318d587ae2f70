/* Paths to the fields of nested records: `meta.body`, `messages[].content`.
 *
 * Dots part the keys, and each `[]` after a key stands for every element of an array. A backslash
 * makes the `.`, `[` or `\` after it part of the key. The empty path is the record itself. */
#pragma once

#include "base/bytes.h"

/* A step is a key, with its escapes undone and a NUL after it, or else `[]`. */
static inline bool mpwc_step_is_each(MpwcBytes step)
{
    return step.data == NULL;
}

typedef struct {
    size_t n;
    MpwcBytes steps[]; /* from the top down */
} MpwcFieldPath;

/* Free it with g_free(). Fails with MPWC_ERROR_USAGE, and returns NULL, if a key is empty. */
MPWC_CHECKED MpwcFieldPath *mpwc_field_path_parse(const char *text, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcFieldPath, g_free)

/* The reverse: appends a step to the text of a path. */
void mpwc_field_path_append(GString *text, MpwcBytes step);
