/* --by, while a job counts. */
#pragma once

#include "count/combiner.h"
#include "job/intake.h"

/* Tells the combiner the group of a yield's words, if there are groups. */
MPWC_CHECKED bool mpwc_enter_group(const MpwcContext *context, const MpwcYield *yield,
                                   MpwcCombiner *combiner, GError **error);
