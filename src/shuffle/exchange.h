/* The shuffle: takes records to other ranks through MPI_Ialltoallv, in bounded rounds.
 *
 * Nothing here waits. A rank has an outbox for each other rank, and fills these while the last ones
 * are in flight. A round starts when a beat shows that some rank's outboxes are crowded, or that
 * all have finished. Each pair of ranks has a byte stream, so a record may be larger than an
 * outbox. */
#pragma once

#include "base/record.h"
#include "comm/heartbeat.h"

/* An exchange holds this many outboxes' worth of memory for each rank. */
#define MPWC_EXCHANGE_COPIES 3

typedef struct MpwcExchange MpwcExchange;

/* `outbox_bytes` is the most that one rank sends to another in a round, the same on all ranks. */
MpwcExchange *mpwc_exchange_new(MpwcTransport *transport, size_t outbox_bytes);
void mpwc_exchange_free(MpwcExchange *exchange);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcExchange, mpwc_exchange_free)

/* Whether more may be put. What did not fit is kept, outside the budget, for later rounds. */
bool mpwc_exchange_has_room(const MpwcExchange *exchange);

/* Copies each of a batch of records for its rank. Those for this rank itself are not sent: they are
 * moved to the front of the batch, and their number is returned. */
size_t mpwc_exchange_put(MpwcExchange *exchange, MpwcRecord *records, const uint32_t *ranks,
                         size_t n);

/* Gives a batch of the records that have arrived, good until the next call; 0 if there are none.
 * The next round waits until all have been taken. */
size_t mpwc_exchange_take(MpwcExchange *exchange, MpwcRecord records[MPWC_RECORD_BATCH]);

/* In place of mpwc_heartbeat_poll(): runs the rounds between the beats, and fills in the status of
 * the outboxes. A rank that is spilling or has failed need not take its records. */
bool mpwc_exchange_poll(MpwcExchange *exchange, MpwcHeartbeat *heartbeat, MpwcStatus status);

/* Whether a round is in flight. */
bool mpwc_exchange_is_in_round(const MpwcExchange *exchange);

/* What this rank has sent to other ranks. */
uint64_t mpwc_exchange_sent_bytes(const MpwcExchange *exchange);
