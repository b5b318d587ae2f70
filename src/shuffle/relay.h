/* Takes blocks of bytes from a range of ranks to the first of them, in rank order. That leader asks
 * for one block at a time, so it holds no more than that, and can call a sender off. */
#pragma once

#include "base/buffer.h"
#include "comm/comm.h"

/* Makes this rank's blocks, none of them empty, and gives them to the sink. */
typedef struct {
    bool (*produce)(void *self, MpwcByteSink sink, GError **error);
    void *self;
} MpwcProducer;

/* Both take a set *error to mean that this rank has failed, and still release the other side.
 * `watcher` is ticked during waits. */

/* On each other rank of the range. Being called off is no failure. A failure here ends this rank's
 * blocks early, and the leader cannot tell. */
bool mpwc_relay_send(MpwcComm *comm, uint32_t leader, MpwcProducer producer, MpwcWatcher watcher,
                     GError **error);

/* On the leader, for the ranks after it and before `end`. The sink gets padded blocks. */
bool mpwc_relay_collect(MpwcComm *comm, uint32_t end, MpwcByteSink sink, MpwcWatcher watcher,
                        GError **error);
