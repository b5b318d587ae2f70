/* What counts as a word: the options of the manual's "Words" table. */
#pragma once

#include "base/text.h"

#define MPWC_NGRAM_LIMIT 16

typedef enum {
    MPWC_ONCE_NEVER,
    MPWC_ONCE_PER_LINE,
    MPWC_ONCE_PER_CHUNK, /* that is, for the document that the chunk names */
} MpwcOnce;

typedef struct {
    MpwcCharSet delimiters;
    bool repair, lowercase, unicode;
    unsigned ngram;
    MpwcOnce once;
} MpwcWordRules;

static inline bool mpwc_rules_change_words(const MpwcWordRules *rules)
{
    return rules->repair || rules->lowercase || rules->unicode;
}

static inline bool mpwc_rules_need_lines(const MpwcWordRules *rules)
{
    return rules->ngram > 1 || rules->once == MPWC_ONCE_PER_LINE;
}

static inline bool mpwc_rules_need_order(const MpwcWordRules *rules)
{
    return rules->ngram > 1 || rules->once != MPWC_ONCE_NEVER;
}
