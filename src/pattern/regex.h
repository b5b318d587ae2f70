/* Java's line.replaceAll(pattern, ""), on PCRE2's JIT compiler. */
#pragma once

#include "pattern/tree.h"

typedef struct MpwcRegex MpwcRegex;

/* The tree is borrowed. Fails, with the reason alone as the message, if it is too large. */
MPWC_CHECKED MpwcRegex *mpwc_regex_new(const MpwcNode *root, GError **error);
void mpwc_regex_free(MpwcRegex *regex);

/* The memory for a search, which any number of patterns can take turns with. */
typedef struct MpwcMatcher MpwcMatcher;

MpwcMatcher *mpwc_matcher_new(void);
void mpwc_matcher_free(MpwcMatcher *matcher);

typedef enum {
    MPWC_LINE_DONE,
    MPWC_LINE_RUNS_AWAY,   /* it takes too many steps, or too deep a stack */
    MPWC_LINE_BREAKS_JAVA, /* Java would cut a character in two, or throw an exception */
} MpwcLineResult;

/* Appends what is left of a padded line (see subject.h), if the result is MPWC_LINE_DONE. The
 * result depends on the pattern and the line alone, and comes in time that is linear in the line.
 */
MpwcLineResult mpwc_regex_delete(const MpwcRegex *regex, MpwcMatcher *matcher, MpwcBytes line,
                                 MpwcBuffer *to);
