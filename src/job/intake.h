/* A rank's input, as the options describe it: claims and reads text, parses it and splits it into
 * words. Bad input goes to --keep-going's list, or fails. */
#pragma once

#include "summary/inspect.h"
#include "words/words.h"

typedef struct MpwcIntake MpwcIntake;

/* On every rank at once. Only rank 0 has the listing. Borrows its arguments. */
MpwcIntake *mpwc_intake_new(const MpwcContext *context, MpwcListing *listing, MpwcWords *words,
                            MpwcInspector *inspector);
void mpwc_intake_free(MpwcIntake *intake);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcIntake, mpwc_intake_free)

/* As mpwc_feed_serve(). */
void mpwc_intake_serve(MpwcIntake *intake);

/* What is to be counted. Either part may be empty, and all lasts until the next step. */
typedef struct {
    MpwcBatch words;
    const MpwcRecord *counts; /* for --merge */
    size_t n_counts;
    const MpwcChunk *chunk; /* where the words are from */
    const MpwcBlock *block; /* where either is from */
} MpwcYield;

/* Takes one short step. Sets *moved unless there was nothing to do but wait. */
MPWC_CHECKED bool mpwc_intake_step(MpwcIntake *intake, MpwcYield *yield, bool *moved,
                                   GError **error);
bool mpwc_intake_is_done(const MpwcIntake *intake);

/* From the next block on, the text is read but neither parsed nor split. */
void mpwc_intake_skim(MpwcIntake *intake);

/* Collective, once all ranks are done: finds the faults that no rank can see alone, and agrees. */
MPWC_CHECKED bool mpwc_intake_conclude(MpwcIntake *intake, GError **error);
