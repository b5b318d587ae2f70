/* The parts of Java's matcher that PCRE2 has no equal of, which it calls out to during a search. */
#pragma once

#include "pattern/tree.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* A callout's answer when Java would throw an exception. */
#define MPWC_JAVA_THROWS PCRE2_ERROR_CALLOUT

/* A node that a callout judges, with what that takes. */
typedef struct {
    const MpwcNode *node;
    USet *word, *base, *mark; /* a boundary: word characters, and marks that follow a base */
    int capture;              /* a reference: PCRE2's number for the group */
    pcre2_code *body;         /* a lookbehind */
    pcre2_match_data *match;
    MpwcLength length;
} MpwcCall;

/* The run of marks that a boundary last looked back over, as far as it is known. */
typedef struct {
    size_t start, end;
    bool has_base;
} MpwcMarks;

/* The state of the search through one line. */
typedef struct {
    const MpwcCall *calls;
    MpwcBuffer subject;
    pcre2_match_context *inner; /* for lookbehinds, which cannot share the search's stack */
    int64_t steps_left;
    size_t last_call, last_match; /* where the latest callout was, and the latest match ended */
    size_t target, origin;        /* see emit.h */
    UChar32 halved;               /* the character whose second half a lookbehind starts at */
    MpwcMarks marks;
} MpwcSearch;

/* For pcre2_set_callout(), with an MpwcSearch as `data`. */
int mpwc_callout(pcre2_callout_block *block, void *data);
