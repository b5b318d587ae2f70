/* Sharing out a stream that cannot be divided. Its reader decodes it, and mails blocks of text to
 * ranks that have no task, its helpers. A block that no helper has room for, it counts itself.
 * Nothing here waits. */
#pragma once

#include "comm/mail.h"
#include "input/block.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    MpwcMail *mail;
    size_t budget; /* for the text that helpers have yet to receive; one block may go past it */
    size_t window; /* likewise, for one helper */

    GArray *helpers;
    bool closed;
    MpwcBuffer outgoing, incoming;
} MpwcSharing;

void mpwc_sharing_clear(MpwcSharing *sharing);

/* As a reader. Keep calling this until every rank has finished: it takes on the ranks that offer
 * their help or, once closed, dismisses them. */
void mpwc_sharing_serve(MpwcSharing *sharing);
/* Sends a copy of the block to a helper, and says whether one had room. */
bool mpwc_sharing_give(MpwcSharing *sharing, const MpwcBlock *block);
/* This rank will read no more. */
void mpwc_sharing_close(MpwcSharing *sharing);

/* As a helper: offer, and then receive until dismissed. */
void mpwc_sharing_offer(MpwcSharing *sharing, uint32_t reader);
/* If a block has come, gives it, good until the next call. An empty one is the dismissal. */
bool mpwc_sharing_receive(MpwcSharing *sharing, uint32_t reader, MpwcBlock *block);
