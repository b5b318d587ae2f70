/* The shuffle: takes records to their ranks through MPI_Alltoallv, in bounded rounds.
 *
 * An exchange is collective. Each rank gives its records, if it has any, to the sink, and then
 * calls mpwc_exchange_finish(), whatever happened. A round runs whenever one outbox is full. Each
 * pair of ranks has a byte stream between them, so a record may be larger than an outbox. */
#pragma once

#include "base/record.h"
#include "comm/comm.h"

typedef struct {
    void (*route)(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks);
    const void *self;
} MpwcRouter;

/* Where records arrive. A rank that spills holds up a round, so ranks that are near to it all
 * spill in the same one. */
typedef struct {
    MpwcRecordSink sink;
    double (*fullness)(const void *self); /* at 1 it would spill by itself */
    bool (*spill)(void *self, GError **error);
} MpwcInbox;

typedef struct MpwcExchange MpwcExchange;

/* `outbox_bytes` is the most that one rank sends to another in a round, the same on all ranks. */
MpwcExchange *mpwc_exchange_new(MpwcComm *comm, size_t outbox_bytes, MpwcRouter router,
                                MpwcInbox inbox);
void mpwc_exchange_free(MpwcExchange *exchange);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcExchange, mpwc_exchange_free)

/* Fails with MPWC_ERROR_STOPPED if another rank has failed. */
MpwcRecordSink mpwc_exchange_sink(MpwcExchange *exchange);

/* Serves rounds until every rank has finished or one has failed; a set *error means this one has.
 * A failure in the last round is known only here. After success, another exchange may follow. */
bool mpwc_exchange_finish(MpwcExchange *exchange, GError **error);

/* What this rank has sent to other ranks. */
uint64_t mpwc_exchange_sent_bytes(const MpwcExchange *exchange);
