/* Keeps from the combiner the words that a sketch of the same text proves rare. A word that reaches
 * the floor, or has one of the traits, passes every time. Any other may pass always, never or at
 * times, so its count may fall short; that too is below the floor. */
#pragma once

#include "count/sketch.h"
#include "kernel/kernel.h"

typedef struct {
    const MpwcKernel *kernel;
    MpwcCell floor;
    bool traits[MPWC_TRAITS];
    bool once; /* counts are of documents, which are the batches' values */
} MpwcScreenConfig;

typedef struct MpwcScreen MpwcScreen;

/* Takes a bit for each of the sketch's cells, and needs the sketch no more. */
MpwcScreen *mpwc_screen_new(const MpwcSketch *sketch, const MpwcScreenConfig *config);
void mpwc_screen_free(MpwcScreen *screen);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcScreen, mpwc_screen_free)

size_t mpwc_screen_bytes(const MpwcScreen *screen);

/* The words that pass, in their order and good until the next call. ASCII must stand between words
 * that do not overlap. `shared` is whether other ranks may count parts of their document. */
MpwcBatch mpwc_screen_sift(MpwcScreen *screen, const MpwcBatch *words, bool shared);

/* What the words that did not pass would have added to the counts. */
uint64_t mpwc_screen_dropped(const MpwcScreen *screen);
/* Of all the words that it was given: see mpwc_find_cells(). */
uint64_t mpwc_screen_fingerprint(const MpwcScreen *screen);
