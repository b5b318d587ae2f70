/* --by, while a job counts. */
#pragma once

#include "count/combiner.h"
#include "job/intake.h"

/* Tells the combiner the group of a yield's words, if there are groups. */
MPWC_CHECKED bool mpwc_enter_group(const MpwcContext *context, const MpwcYield *yield,
                                   MpwcCombiner *combiner, GError **error);

/* Whether a team's ranges should wait for the totals. Groups often come one after another, so the
 * first full table is no fair sample, and could leave one rank all of its team's work. For a team
 * of two, that costs no more than the second shuffle would. */
static inline bool mpwc_groups_need_totals(const MpwcContext *context)
{
    return context->keys->grouped && context->ranks > 2 * context->parts;
}
