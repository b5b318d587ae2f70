/* Where a rank's text comes from: the tasks that it claims, and then other ranks' streams. No call
 * waits for another rank; nor, if there are others, for a pipe. */
#pragma once

#include "input/reader.h"
#include "plan/claims.h"

typedef struct {
    MpwcReaderConfig reader;
    MpwcMail *mail;
    MpwcQueue *queue; /* on rank 0 */
    uint32_t ranks;
    size_t sharing_budget;
} MpwcFeedConfig;

typedef struct MpwcFeed MpwcFeed;

/* Borrows what the config points to. */
MpwcFeed *mpwc_feed_new(const MpwcFeedConfig *config);
void mpwc_feed_free(MpwcFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcFeed, mpwc_feed_free)

/* Answers other ranks. Call it often, until all of them are done. */
void mpwc_feed_serve(MpwcFeed *feed);

/* As mpwc_reader_next(), for a block that this rank is to count. Sets *moved unless there was
 * nothing to do but wait. */
MPWC_CHECKED bool mpwc_feed_next(MpwcFeed *feed, MpwcBlock *block, MpwcReadTally *tally,
                                 bool *moved, GError **error);
bool mpwc_feed_is_done(const MpwcFeed *feed);

/* It has read this rank's tasks, but for pipes. */
const MpwcReader *mpwc_feed_reader(const MpwcFeed *feed);

/* The text that went to other ranks. */
uint64_t mpwc_feed_shared_bytes(const MpwcFeed *feed);
