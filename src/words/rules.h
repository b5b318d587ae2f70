/* What counts as a word: the options of the manual's "Words" table. */
#pragma once

#include "base/text.h"

#define MPWC_NGRAM_LIMIT 16

typedef enum {
    MPWC_ONCE_NEVER,
    MPWC_ONCE_PER_LINE, /* of plain text; for a record's string, the record */
    MPWC_ONCE_PER_FILE,
} MpwcOnce;

/* What an n-gram may not cross. */
typedef enum {
    MPWC_SPAN_DEFAULT, /* as MPWC_SPAN_RECORD, with a note if plain text looks wrapped */
    MPWC_SPAN_SENTENCE,
    MPWC_SPAN_LINE,
    MPWC_SPAN_PARAGRAPH,
    MPWC_SPAN_RECORD, /* a string of a record; in plain text, a line */
} MpwcSpanRule;

typedef struct {
    MpwcCharSet delimiters;
    bool repair, lowercase, unicode;
    bool lines;                  /* each is one word: `delimiters` are the line ends */
    const char *locale;          /* as the user wrote it, or NULL */
    unsigned ngram, least_ngram; /* the longest order, and the shortest */
    MpwcSpanRule span;
    bool markers;
    MpwcOnce once;
} MpwcWordRules;

static inline bool mpwc_rules_change_words(const MpwcWordRules *rules)
{
    return rules->repair || rules->lowercase || rules->unicode;
}

/* Whether what is counted depends on a word's neighbours. */
static inline bool mpwc_rules_join_words(const MpwcWordRules *rules)
{
    return rules->ngram > 1 || rules->markers;
}

/* The end of a sentence also ends a word, so it matters even to single words. */
static inline bool mpwc_rules_need_spans(const MpwcWordRules *rules)
{
    return mpwc_rules_join_words(rules) || rules->span == MPWC_SPAN_SENTENCE;
}

static inline bool mpwc_rules_need_paragraphs(const MpwcWordRules *rules)
{
    return mpwc_rules_need_spans(rules) &&
           (rules->span == MPWC_SPAN_SENTENCE || rules->span == MPWC_SPAN_PARAGRAPH);
}

static inline bool mpwc_rules_need_lines(const MpwcWordRules *rules)
{
    return mpwc_rules_need_spans(rules) || rules->once == MPWC_ONCE_PER_LINE;
}

static inline bool mpwc_rules_need_order(const MpwcWordRules *rules)
{
    return mpwc_rules_join_words(rules) || rules->once != MPWC_ONCE_NEVER;
}
