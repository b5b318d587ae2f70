#include "shuffle/exchange.h"

typedef enum {
    BETWEEN_ROUNDS,
    SENDING_SIZES,
    SENDING_BYTES,
} Stage;

typedef struct {
    MpwcBuffer backlog; /* what did not fit the outbox, from `backlog_sent` on */
    size_t backlog_sent;
    MpwcBuffer partial; /* the start of a record from this rank whose end is still to come */
} Peer;

struct MpwcExchange {
    MpwcTransport *transport;
    size_t outbox_bytes;
    Peer *peers;

    uint8_t *outboxes; /* those that are being filled */
    uint32_t *filled;
    bool backlogged;

    Stage stage;
    MpwcRound round;
    void *request;
    uint64_t sent_bytes;

    uint32_t next_inbox; /* the inboxes before it have been opened; the last of them has `unread` */
    MpwcBytes unread;
    bool has_arrivals;
};

MpwcExchange *mpwc_exchange_new(MpwcTransport *transport, size_t outbox_bytes)
{
    const uint32_t ranks = transport->size;
    MpwcExchange *exchange = g_new0(MpwcExchange, 1);
    exchange->transport = transport;
    exchange->outbox_bytes = outbox_bytes;
    exchange->peers = g_new0(Peer, ranks);
    exchange->filled = g_new0(uint32_t, ranks);
    exchange->round = (MpwcRound){.stride = outbox_bytes + MPWC_PADDING,
                                  .outgoing = g_new0(uint32_t, ranks),
                                  .incoming = g_new0(uint32_t, ranks)};
    if (ranks > 1) {
        size_t bytes = ranks * exchange->round.stride;
        exchange->outboxes = g_malloc0(bytes);
        exchange->round.outboxes = g_malloc0(bytes);
        exchange->round.inboxes = g_malloc0(bytes);
    }
    return exchange;
}

void mpwc_exchange_free(MpwcExchange *exchange)
{
    for (uint32_t rank = 0; rank < exchange->transport->size; rank++) {
        mpwc_buffer_clear(&exchange->peers[rank].backlog);
        mpwc_buffer_clear(&exchange->peers[rank].partial);
    }
    g_free(exchange->peers);
    g_free(exchange->outboxes);
    g_free(exchange->filled);
    g_free(exchange->round.outboxes);
    g_free(exchange->round.inboxes);
    g_free(exchange->round.outgoing);
    g_free(exchange->round.incoming);
    g_free(exchange);
}

bool mpwc_exchange_has_room(const MpwcExchange *exchange)
{
    return !exchange->backlogged;
}

size_t mpwc_exchange_put(MpwcExchange *exchange, MpwcRecord *records, const uint32_t *ranks,
                         size_t n)
{
    /* With few ranks, whose record it is cannot be predicted: part them without a branch. */
    MpwcRecord leaving[MPWC_RECORD_BATCH];
    uint32_t destinations[MPWC_RECORD_BATCH];
    const uint32_t self = exchange->transport->rank;
    size_t own = 0;
    for (size_t i = 0; i < n; i++) {
        destinations[i - own] = ranks[i];
        records[own] = leaving[i - own] = records[i];
        own += ranks[i] == self;
    }

    uint8_t *outboxes = exchange->outboxes;
    uint32_t *filled = exchange->filled;
    const size_t room = exchange->outbox_bytes, stride = exchange->round.stride;
    for (size_t i = 0; i < n - own; i++) {
        uint32_t to = destinations[i];
        uint8_t *outbox = outboxes + to * stride;
        /* Another core has read these lines since they were last written. */
        __builtin_prefetch(outbox + filled[to] + 1024, 1);
        if (G_LIKELY(filled[to] + MPWC_HEADER_LONG + leaving[i].word.size <= room)) {
            filled[to] = (uint32_t)(mpwc_record_encode(outbox + filled[to], &leaving[i]) - outbox);
        } else {
            mpwc_records_encode(&exchange->peers[to].backlog, &leaving[i], 1);
            exchange->backlogged = true;
        }
    }
    return own;
}

/* A record is split only where the outbox is then full, so that none can come between its parts. */
static void refill_outbox(MpwcExchange *exchange, uint32_t to)
{
    Peer *peer = &exchange->peers[to];
    size_t size = MIN(peer->backlog.size - peer->backlog_sent, exchange->outbox_bytes);
    exchange->filled[to] = (uint32_t)size;
    if (size == 0)
        return;
    memcpy(exchange->outboxes + to * exchange->round.stride,
           peer->backlog.data + peer->backlog_sent, size);
    peer->backlog_sent += size;
    if (peer->backlog_sent < peer->backlog.size) {
        exchange->backlogged = true;
        return;
    }
    mpwc_buffer_clear(&peer->backlog);
    peer->backlog_sent = 0;
}

static void start_round(MpwcExchange *exchange)
{
    MpwcRound *round = &exchange->round;
    uint8_t *emptied = round->outboxes;
    round->outboxes = exchange->outboxes;
    exchange->outboxes = emptied;
    exchange->backlogged = false;
    for (uint32_t rank = 0; rank < exchange->transport->size; rank++) {
        round->outgoing[rank] = exchange->filled[rank];
        exchange->sent_bytes += exchange->filled[rank];
        refill_outbox(exchange, rank);
    }
    exchange->request = exchange->transport->exchange_sizes(exchange->transport, round);
    exchange->stage = SENDING_SIZES;
}

static void continue_round(MpwcExchange *exchange)
{
    MpwcTransport *transport = exchange->transport;
    if (exchange->stage == SENDING_SIZES && transport->test(transport, exchange->request)) {
        exchange->request = transport->exchange_bytes(transport, &exchange->round);
        exchange->stage = SENDING_BYTES;
    }
    if (exchange->stage == SENDING_BYTES && transport->test(transport, exchange->request)) {
        exchange->stage = BETWEEN_ROUNDS;
        exchange->next_inbox = 0;
        exchange->has_arrivals = true;
    }
}

bool mpwc_exchange_poll(MpwcExchange *exchange, MpwcHeartbeat *heartbeat, MpwcStatus status)
{
    continue_round(exchange);
    /* A beat promises that the inboxes are free, unless it says why they are not. */
    if (exchange->stage != BETWEEN_ROUNDS ||
        (exchange->has_arrivals && !status.spilling && !status.failed && !heartbeat->heard.failed))
        return false;
    uint32_t most = 0;
    for (uint32_t rank = 0; heartbeat->request == NULL && rank < exchange->transport->size; rank++)
        most = MAX(most, exchange->filled[rank]);
    status.holding = exchange->backlogged || most > 0;
    status.crowded = exchange->backlogged || most > exchange->outbox_bytes / 2;
    if (!mpwc_heartbeat_poll(heartbeat, status))
        return false;
    const MpwcStatus *beat = &heartbeat->heard;
    if (beat->failed == 0 && beat->spilling == 0 &&
        (beat->crowded > 0 || (beat->busy == 0 && beat->holding > 0)))
        start_round(exchange);
    return true;
}

bool mpwc_exchange_is_in_round(const MpwcExchange *exchange)
{
    return exchange->stage != BETWEEN_ROUNDS;
}

/* Keeps what is left of the open inbox, which is at most the start of one record. */
static void close_inbox(MpwcExchange *exchange)
{
    MpwcBuffer *partial = &exchange->peers[exchange->next_inbox - 1].partial;
    MpwcBytes rest = exchange->unread;
    exchange->unread.size = 0;
    if (rest.size == 0)
        mpwc_buffer_clear(partial);
    else if (partial->size > 0)
        mpwc_buffer_drop(partial, partial->size - rest.size);
    else
        mpwc_buffer_append(partial, rest.data, rest.size);
}

static void open_inbox(MpwcExchange *exchange)
{
    const MpwcRound *round = &exchange->round;
    uint32_t from = exchange->next_inbox++;
    MpwcBuffer *partial = &exchange->peers[from].partial;
    exchange->unread = (MpwcBytes){round->inboxes + from * round->stride, round->incoming[from]};
    if (partial->size > 0) {
        mpwc_buffer_append(partial, exchange->unread.data, exchange->unread.size);
        exchange->unread = mpwc_buffer_bytes(partial);
    }
}

size_t mpwc_exchange_take(MpwcExchange *exchange, MpwcRecord records[MPWC_RECORD_BATCH])
{
    while (exchange->has_arrivals) {
        MpwcBytes unread = exchange->unread;
        size_t n = 0;
        while (n < MPWC_RECORD_BATCH && mpwc_record_next(&unread, &records[n]))
            n++;
        exchange->unread = unread;
        if (n > 0)
            return n;
        if (exchange->next_inbox > 0)
            close_inbox(exchange);
        exchange->has_arrivals = exchange->next_inbox < exchange->transport->size;
        if (exchange->has_arrivals)
            open_inbox(exchange);
    }
    return 0;
}

uint64_t mpwc_exchange_sent_bytes(const MpwcExchange *exchange)
{
    return exchange->sent_bytes;
}
