/* Decides how each listed file is to be read, and estimates what that costs. Only rank 0 does this.
 */
#pragma once

#include "input/source.h"
#include "plan/listing.h"

/* A cost is a time, in units of what a byte of plain text takes. */
typedef struct {
    uint32_t file;
    bool divisible, streamed; /* as in MpwcPiece */
    uint64_t cost;
    uint64_t least; /* the cost of the smallest part of it that is worth a task */
    uint32_t run;   /* from 1, if it is only that one of the plan's runs */
} MpwcPlanned;

/* Each array is of MpwcPlanned, and each file, or each run of an archive, is in one. */
typedef struct {
    const MpwcListing *listing;
    uint32_t ranks;
    GArray *local; /* only rank 0 can read them */
    GArray *large; /* cannot be divided, and are a task each; costliest first */
    GArray *rest;  /* in the order of the listing */
    GArray *runs;  /* but this is of MpwcArchiveRun */
} MpwcPlan;

/* Borrows the listing, after taking its most recently modified files' stamps afresh. Only its
 * first plan does that, so that all read the same bytes. */
MpwcPlan *mpwc_plan_new(MpwcListing *listing, uint32_t ranks, const MpwcSourceConfig *source);
void mpwc_plan_free(MpwcPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcPlan, mpwc_plan_free)

/* Appends to a task the part of a file between two shares of its cost, unless that holds no byte.
 */
void mpwc_plan_append(const MpwcPlan *plan, const MpwcPlanned *planned, uint64_t from, uint64_t to,
                      MpwcBuffer *task);
