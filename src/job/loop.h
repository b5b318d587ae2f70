/* The job loop. It runs a phase in short steps, and between them shuffles, spills and attends to
 * the other ranks. Nothing that a step calls waits for another rank, or calls back into the job. */
#pragma once

#include "job/shuffle.h"

/* What a phase's steps say of themselves. It starts zeroed, and only `moved` is reset. */
typedef struct {
    bool moved;    /* the step did more than find that it must wait */
    bool finished; /* take no more steps */
    uint64_t done; /* of the phase's work */
    /* For the phase's collective: 1 to wait for the others' votes, or the number of ranks to have
     * it run now. */
    uint64_t votes;
} MpwcTurn;

typedef struct {
    MpwcActivity activity;
    uint64_t work; /* this rank's part of the total; 0 if unknown */

    /* Takes a few milliseconds at most, and charges its time in the figures. */
    MPWC_CHECKED bool (*step)(void *self, MpwcTurn *turn, GError **error);
    void *self;

    /* The rest may be NULL. */
    MpwcShuffle *shuffle; /* steps are taken only while its sorter is not spilling */
    /* Answers other ranks, also after this one has finished. */
    void (*serve)(void *self);
    /* Runs on all ranks at the beat whose votes reach the number of ranks, and resets them. It
     * alone may wait for other ranks. */
    MPWC_CHECKED bool (*collective)(void *self, GError **error);
} MpwcPhase;

/* Collective. Returns when every rank has finished, or one has failed, and agrees. */
MPWC_CHECKED bool mpwc_run_phase(const MpwcContext *context, const MpwcPhase *phase,
                                 GError **error);
