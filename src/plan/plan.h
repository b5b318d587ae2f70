/* Shares the listed files out so that the ranks finish together. Only rank 0 does this.
 *
 * Files that must be read whole go first, largest first, each to the rank with the least work. The
 * others are laid end to end, and cut so as to bring every rank up to the same level. */
#pragma once

#include "input/piece.h"
#include "plan/listing.h"

typedef struct {
    uint32_t ranks;
    bool split_text, split_bzip2;
} MpwcPlanConfig;

typedef struct MpwcPlan MpwcPlan;

/* Borrows the listing. */
MpwcPlan *mpwc_plan_new(const MpwcListing *listing, const MpwcPlanConfig *config);
void mpwc_plan_free(MpwcPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcPlan, mpwc_plan_free)

/* Replaces the buffer's bytes with the rank's share: see mpwc_share_next(). */
void mpwc_plan_share(const MpwcPlan *plan, uint32_t rank, MpwcBuffer *share);

/* How many ranks have less than half the work of the busiest, for want of files that split. */
uint32_t mpwc_plan_idle_ranks(const MpwcPlan *plan);
