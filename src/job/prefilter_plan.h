/* Whether a job is to read its input twice, so as not to count its rare n-grams, and how large a
 * sketch that takes. Only the time and the memory depend on it, and not the result. */
#pragma once

#include "context/context.h"

typedef struct {
    /* Whether some ranks and budgets would take two passes. Then none reports its distinct n-grams,
     * so that all report the same. */
    bool eligible;
    size_t cells; /* of the sketch; 0 for one pass */
    size_t tape;  /* this rank's budget for that; 0 to read the input again */
} MpwcPrefilterPlan;

/* Collective. Only rank 0 has the listing. */
MpwcPrefilterPlan mpwc_prefilter_plan(const MpwcContext *context, const MpwcListing *listing);
