/* A rank's end of a shuffle: routes records, and puts those that are its own, or arrive, into its
 * sorter. The job loop drives it. */
#pragma once

#include "context/context.h"
#include "reduce/sorter.h"
#include "shuffle/division.h"
#include "shuffle/exchange.h"

/* A step of the job loop handles up to this many batches of records, and so stays short. */
#define MPWC_BATCHES_A_STEP 16

typedef struct MpwcShuffle MpwcShuffle;

/* Borrows its arguments. */
MpwcShuffle *mpwc_shuffle_new(const MpwcContext *context, MpwcRouter router, MpwcSorter *sorter);
/* Adds what it sent to the figures. */
void mpwc_shuffle_free(MpwcShuffle *shuffle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcShuffle, mpwc_shuffle_free)

/* For a phase's steps: while there is room, put a batch, which is copied, and left in disorder. */
bool mpwc_shuffle_has_room(const MpwcShuffle *shuffle);
void mpwc_shuffle_put(MpwcShuffle *shuffle, MpwcRecord *records, size_t n);

/* For the loop. Takes a step of a spill, or of what has arrived, and sets *moved if there was one.
 */
MPWC_CHECKED bool mpwc_shuffle_step(MpwcShuffle *shuffle, bool *moved, GError **error);
/* As mpwc_exchange_poll(). */
bool mpwc_shuffle_poll(MpwcShuffle *shuffle, MpwcHeartbeat *heartbeat, MpwcStatus status);
bool mpwc_shuffle_is_in_round(const MpwcShuffle *shuffle);

/* Collective. Gives the division its splitters, from every rank's sample. */
void mpwc_agree_on_splitters(const MpwcContext *context, MpwcDivision *division, MpwcBytes sample);
