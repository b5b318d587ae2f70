#include "shuffle/exchange.h"

#include "base/error.h"

/* When any inbox passes CROWDED, those past JOINS_SPILL spill. */
#define CROWDED     0.9
#define JOINS_SPILL 0.6

enum {
    HAS_MORE = 1,
    HAS_FAILED = 2,
    IS_CROWDED = 4,
};

struct MpwcExchange {
    MpwcComm *comm;
    MpwcRouter router;
    MpwcInbox inbox;
    uint32_t ranks;
    size_t outbox_bytes, stride;
    uint8_t *outboxes, *inboxes; /* for each rank, `stride` bytes */
    uint32_t *outgoing, *incoming;
    MpwcBuffer *partial; /* from each rank, the start of a record whose end is still to come */
    bool broken;
    uint64_t sent_bytes;
};

MpwcExchange *mpwc_exchange_new(MpwcComm *comm, size_t outbox_bytes, MpwcRouter router,
                                MpwcInbox inbox)
{
    MpwcExchange *exchange = g_new(MpwcExchange, 1);
    uint32_t ranks = mpwc_comm_size(comm);
    *exchange = (MpwcExchange){
        comm, router, inbox, ranks, outbox_bytes, outbox_bytes + MPWC_PADDING, .broken = false};
    if (ranks > 1) {
        exchange->outboxes = g_malloc0_n(ranks, exchange->stride);
        exchange->inboxes = g_malloc0_n(ranks, exchange->stride);
    }
    exchange->outgoing = g_new0(uint32_t, ranks);
    exchange->incoming = g_new0(uint32_t, ranks);
    exchange->partial = g_new0(MpwcBuffer, ranks);
    return exchange;
}

void mpwc_exchange_free(MpwcExchange *exchange)
{
    for (uint32_t rank = 0; rank < exchange->ranks; rank++)
        mpwc_buffer_clear(&exchange->partial[rank]);
    g_free(exchange->partial);
    g_free(exchange->incoming);
    g_free(exchange->outgoing);
    g_free(exchange->inboxes);
    g_free(exchange->outboxes);
    g_free(exchange);
}

static bool receive(MpwcExchange *exchange, uint32_t from, GError **error)
{
    MpwcBuffer *partial = &exchange->partial[from];
    MpwcBytes bytes = {exchange->inboxes + from * exchange->stride, exchange->incoming[from]};
    bool continues = partial->size > 0;
    if (continues) {
        mpwc_buffer_append(partial, bytes.data, bytes.size);
        bytes = mpwc_buffer_bytes(partial);
    }
    if (!mpwc_records_decode(&bytes, exchange->inbox.sink, error))
        return false;
    if (bytes.size == 0)
        mpwc_buffer_clear(partial);
    else if (continues)
        mpwc_buffer_drop(partial, partial->size - bytes.size);
    else
        mpwc_buffer_append(partial, bytes.data, bytes.size);
    return true;
}

/* Takes this rank's flags in *flags, and leaves those of all ranks there. */
static bool run_round(MpwcExchange *exchange, uint32_t *flags, GError **error)
{
    const MpwcInbox *inbox = &exchange->inbox;
    double fullness = inbox->fullness(inbox->sink.self);
    *flags = mpwc_comm_announce(exchange->comm, *flags | (fullness > CROWDED ? IS_CROWDED : 0),
                                exchange->outgoing, exchange->incoming);
    if (*flags & HAS_FAILED) {
        exchange->broken = true;
        return *error == NULL && mpwc_stop(error);
    }
    mpwc_comm_alltoallv(exchange->comm, exchange->stride, exchange->outboxes, exchange->outgoing,
                        exchange->inboxes, exchange->incoming);
    for (uint32_t rank = 0; rank < exchange->ranks; rank++) {
        if (rank != mpwc_comm_rank(exchange->comm))
            exchange->sent_bytes += exchange->outgoing[rank];
        exchange->outgoing[rank] = 0;
    }
    if ((*flags & IS_CROWDED) && fullness > JOINS_SPILL && !inbox->spill(inbox->sink.self, error))
        return false;
    for (uint32_t rank = 0; rank < exchange->ranks; rank++) {
        if (!receive(exchange, rank, error))
            return false;
    }
    return true;
}

static bool empty_outboxes(MpwcExchange *exchange, GError **error)
{
    uint32_t flags = HAS_MORE;
    return run_round(exchange, &flags, error);
}

static bool stream(MpwcExchange *exchange, uint32_t to, MpwcBytes bytes, GError **error)
{
    while (bytes.size > 0) {
        if (exchange->outgoing[to] == exchange->outbox_bytes && !empty_outboxes(exchange, error))
            return false;
        size_t n = MIN(bytes.size, exchange->outbox_bytes - exchange->outgoing[to]);
        memcpy(exchange->outboxes + to * exchange->stride + exchange->outgoing[to], bytes.data, n);
        exchange->outgoing[to] += (uint32_t)n;
        bytes = mpwc_bytes_after(bytes, n);
    }
    return true;
}

static bool send_overflowing(MpwcExchange *exchange, uint32_t to, const MpwcRecord *record,
                             GError **error)
{
    uint8_t header[MPWC_HEADER_LONG];
    size_t header_size = (size_t)(mpwc_record_encode_header(header, record) - header);
    /* A record is split only if it must be: whole ones are decoded without a copy. */
    bool fits_empty = MPWC_HEADER_LONG + record->word.size <= exchange->outbox_bytes;
    return (!fits_empty || empty_outboxes(exchange, error)) &&
           stream(exchange, to, (MpwcBytes){header, header_size}, error) &&
           stream(exchange, to, record->word, error);
}

static bool send_records(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    MpwcExchange *exchange = self;
    uint32_t ranks[MPWC_RECORD_BATCH];
    exchange->router.route(exchange->router.self, records, n, ranks);
    uint8_t *outboxes = exchange->outboxes;
    uint32_t *outgoing = exchange->outgoing;
    const size_t room = exchange->outbox_bytes, stride = exchange->stride;
    for (size_t i = 0; i < n; i++) {
        uint32_t to = ranks[i];
        uint8_t *outbox = outboxes + to * stride;
        /* Another core has read these lines since they were last written. */
        __builtin_prefetch(outbox + outgoing[to] + 1024, 1);
        if (G_LIKELY(outgoing[to] + MPWC_HEADER_LONG + records[i].word.size <= room))
            outgoing[to] =
                (uint32_t)(mpwc_record_encode(outbox + outgoing[to], &records[i]) - outbox);
        else if (!send_overflowing(exchange, to, &records[i], error))
            return false;
    }
    return true;
}

MpwcRecordSink mpwc_exchange_sink(MpwcExchange *exchange)
{
    return exchange->ranks == 1 ? exchange->inbox.sink : (MpwcRecordSink){send_records, exchange};
}

bool mpwc_exchange_finish(MpwcExchange *exchange, GError **error)
{
    uint32_t flags = exchange->ranks > 1 ? HAS_MORE : 0;
    while ((flags & HAS_MORE) && !exchange->broken) {
        flags = *error != NULL ? HAS_FAILED : 0;
        run_round(exchange, &flags, error);
    }
    return *error == NULL;
}

uint64_t mpwc_exchange_sent_bytes(const MpwcExchange *exchange)
{
    return exchange->sent_bytes;
}
