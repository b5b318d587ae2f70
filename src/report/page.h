/* The page of --report: HTML with inline SVG, which runs no script and loads nothing. */
#pragma once

#include "report/census.h"

typedef struct {
    const char *name, *value;
} MpwcFact;

typedef struct {
    const char *key;  /* the style sheet's */
    const char *name; /* for people */
} MpwcTimeName;

typedef struct {
    const char *host;
    const double *seconds; /* for each phase */
    uint64_t bytes, peak_memory_bytes;
} MpwcRankBar;

/* Any text but the names of the unit, the entry and the phases may be a user's. */
typedef struct {
    const char *command;
    const MpwcFact *totals, *setting; /* each up to one without a name */
    const GPtrArray *notes;

    const MpwcCensus *census;
    uint64_t limit;       /* only so many of its words are to be shown */
    bool is_whole;        /* it has every word */
    uint64_t sum;         /* of all counts */
    const char *unit;     /* such as "word" or "n-gram" */
    const char *entry;    /* that, or such as "word-group pair" */
    const char *coverage; /* sentences on what the census covers; may be empty */

    const MpwcTimeName *phases;
    size_t n_phases;
    const MpwcRankBar *ranks;
    size_t n_ranks;
    const char *verdict; /* on what set the time, or NULL */
} MpwcPage;

char *mpwc_page_format(const MpwcPage *page);

/* A regular expression for the start of every page. */
#define MPWC_PAGE_SIGNATURE "\\A<!DOCTYPE html>\n<!-- mpwc report -->\n"
/* Whether a page is still as it was written. */
bool mpwc_page_is_whole(MpwcBytes text);

/* The sections, each of which has a file. */
void mpwc_page_add_commonest(GString *html, const MpwcPage *page);
void mpwc_page_add_curve(GString *html, const MpwcPage *page);
void mpwc_page_add_ranks(GString *html, const MpwcPage *page);
