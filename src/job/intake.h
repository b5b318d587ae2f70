/* A rank's input, as the options describe it: claims and reads text, parses it and splits it into
 * words, and hands those to the combiner. Bad input goes to --keep-going's list, or fails. */
#pragma once

#include "count/combiner.h"
#include "job/inspect.h"

typedef struct MpwcIntake MpwcIntake;

/* On every rank at once. Only rank 0 has the listing. Borrows its arguments. */
MpwcIntake *mpwc_intake_new(const MpwcContext *context, MpwcListing *listing, MpwcWords *words,
                            MpwcInspector *inspector);
void mpwc_intake_free(MpwcIntake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcIntake, mpwc_intake_free)

/* As mpwc_feed_serve(). */
void mpwc_intake_serve(MpwcIntake *intake);

/* Gives the combiner, which must not be draining, at most one batch. Sets *moved unless there was
 * nothing to do but wait. */
MPWC_CHECKED bool mpwc_intake_step(MpwcIntake *intake, MpwcCombiner *combiner, bool *moved,
                                   GError **error);
bool mpwc_intake_is_done(const MpwcIntake *intake);

/* Collective, once all ranks are done: finds the faults that no rank can see alone, and agrees. */
MPWC_CHECKED bool mpwc_intake_conclude(MpwcIntake *intake, GError **error);
