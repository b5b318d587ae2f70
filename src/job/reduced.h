/* What a shuffle leaves with a rank, and how to read each word's total from it. */
#pragma once

#include "context/context.h"
#include "reduce/sorter.h"
#include "shuffle/quota.h"

typedef struct {
    MpwcSorter *sorter;
    MpwcDivision *division; /* NULL if the words were only spread evenly, to be summed */
    bool sifted;            /* its totals are tallied, and those too rare are gone */
    const MpwcContext *context;
    MpwcQuota *quota; /* for --top within groups; else NULL */
    uint64_t lines;   /* if it is sifted: how many of its records may be in the result */
} MpwcReduced;

/* With an empty sorter, whose config need only have its order's kind and its budget. Takes over the
 * division. */
MpwcReduced *mpwc_reduced_new(const MpwcContext *context, MpwcSorterConfig sorter,
                              MpwcDivision *division);
/* Adds what it spilled to the figures. */
void mpwc_reduced_free(MpwcReduced *reduced);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcReduced, mpwc_reduced_free)

/* One pass over the totals. Set the first four members, and zero the rest. */
typedef struct {
    MpwcReduced *reduced;
    uint64_t least;  /* rarer words are passed over */
    bool tallies;    /* enters the totals in the figures and the ledger; one pass of a job does */
    MpwcSieve sieve; /* for those that are not rare; may be zeroed */

    MpwcRecord records[MPWC_RECORD_BATCH];
    size_t n;      /* in `records` */
    uint64_t read; /* so far, rare ones too */
    bool done;
} MpwcPass;

/* Replaces the records with the next, which may be none. The sorter must have been rewound. */
MPWC_CHECKED bool mpwc_pass_next(MpwcPass *pass, GError **error);
