/* Writes a tree as a pattern for PCRE2, with nothing left to that library's idea of a class, a
 * case or a line. What it cannot express becomes a callout. */
#pragma once

#include "pattern/tree.h"

/* The numbers of the callouts. */
enum {
    MPWC_CALL_STEP = 1, /* counts the work done */
    MPWC_CALL_TARGET,   /* holds at the end of a reference */
    MPWC_CALL_ORIGIN,   /* holds where a lookbehind looks back from */
};

/* Flags for how a pattern is written. */
enum {
    /* No more than the pattern's length of work is done between two callouts, beyond moving along
     * the line. */
    MPWC_EMIT_METERED = 1 << 0,
    /* It is only for lines whose word characters are all ASCII, where PCRE2's \b is Java's. */
    MPWC_EMIT_ASCII_WORDS = 1 << 1,
    MPWC_EMIT_FORMS = 1 << 2,
};

/* Appends the pattern, or the body of a lookbehind. A node that the matcher must judge is added to
 * `called`, and written as a callout whose string is its index there. Only groups that are referred
 * to capture, each under the name "g" and its number. */
void mpwc_pattern_emit(const MpwcNode *root, unsigned form, GPtrArray *called, GString *to);
