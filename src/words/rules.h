/* What counts as a word: the options of the manual's "Words" table. */
#pragma once

#include "base/text.h"

#define MPWC_NGRAM_LIMIT 16

typedef enum {
    MPWC_ONCE_NEVER,
    MPWC_ONCE_PER_LINE,
    MPWC_ONCE_PER_CHUNK, /* that is, for the document that the chunk names */
} MpwcOnce;

/* What an n-gram may not cross. */
typedef enum {
    MPWC_SPAN_DEFAULT, /* a string of a record; in plain text, a line */
    MPWC_SPAN_SENTENCE,
    MPWC_SPAN_LINE,
    MPWC_SPAN_PARAGRAPH,
    MPWC_SPAN_RECORD,
} MpwcSpanRule;

typedef struct {
    MpwcCharSet delimiters;
    bool repair, lowercase, unicode;
    bool lines;                  /* each is one word */
    const char *locale;          /* or NULL */
    unsigned ngram, least_ngram; /* the longest order, and the shortest */
    MpwcSpanRule span;
    bool markers;
    MpwcOnce once;
} MpwcWordRules;

static inline bool mpwc_rules_change_words(const MpwcWordRules *rules)
{
    return rules->repair || rules->lowercase || rules->unicode;
}

static inline bool mpwc_rules_need_paragraphs(const MpwcWordRules *rules)
{
    return rules->span == MPWC_SPAN_SENTENCE ||
           (rules->span == MPWC_SPAN_PARAGRAPH && (rules->ngram > 1 || rules->markers));
}

static inline bool mpwc_rules_need_lines(const MpwcWordRules *rules)
{
    return rules->ngram > 1 || rules->once == MPWC_ONCE_PER_LINE;
}

static inline bool mpwc_rules_need_order(const MpwcWordRules *rules)
{
    return rules->ngram > 1 || rules->once != MPWC_ONCE_NEVER;
}
