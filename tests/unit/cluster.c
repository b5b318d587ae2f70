#include "cluster.h"

#include "unit.h"

typedef enum {
    SEND,
    SUM,
    SIZES,
    BYTES,
} Kind;

typedef struct {
    Kind kind;
    bool complete;
    uint32_t from;
    MpwcTag tag;
    MpwcBytes message;
    uint64_t *values;
    size_t n;
    const MpwcRound *round;
} Request;

typedef struct {
    MpwcTransport transport;
    Cluster *cluster;
    MpwcMail *mail;
    GQueue arrivals;     /* of sends to this rank */
    Request *collective; /* that waits for the other ranks */
} Rank;

struct Cluster {
    GRand *random;
    uint32_t size, waiting;
    Rank *ranks;
};

static bool is_late(MpwcTransport *self)
{
    return below(((Rank *)self)->cluster->random, 3) == 0;
}

static void *send_message(MpwcTransport *self, uint32_t to, MpwcTag tag, MpwcBytes message)
{
    Request *request =
        g_memdup2(&(Request){SEND, false, self->rank, tag, message}, sizeof *request);
    g_queue_push_tail(&((Rank *)self)->cluster->ranks[to].arrivals, request);
    return request;
}

static bool receive_message(MpwcTransport *self, uint32_t *from, MpwcTag tag, MpwcBuffer *message)
{
    GQueue *arrivals = &((Rank *)self)->arrivals;
    for (GList *link = is_late(self) ? NULL : arrivals->head; link != NULL; link = link->next) {
        Request *request = link->data;
        if (request->tag != tag || (*from != MPWC_ANY_RANK && *from != request->from))
            continue;
        *from = request->from;
        message->size = 0;
        mpwc_buffer_append(message, request->message.data, request->message.size);
        g_queue_delete_link(arrivals, link);
        return request->complete = true;
    }
    return false;
}

static void move(Request *from, uint32_t sender, Request *to, uint32_t receiver)
{
    const MpwcRound *out = from->round, *in = to->round;
    if (from->kind == SIZES)
        in->incoming[sender] = out->outgoing[receiver];
    if (from->kind == BYTES)
        memcpy(in->inboxes + sender * in->stride, out->outboxes + receiver * out->stride,
               in->incoming[sender]);
}

static void complete_collective(Cluster *cluster)
{
    Request *first = cluster->ranks[0].collective;
    for (uint32_t a = 0; a < cluster->size; a++) {
        Request *request = cluster->ranks[a].collective;
        CU_ASSERT_EQUAL_FATAL(request->kind, first->kind);
        for (size_t i = 0; a > 0 && i < first->n; i++)
            first->values[i] += request->values[i];
        for (uint32_t b = 0; b < cluster->size; b++)
            move(request, a, cluster->ranks[b].collective, b);
    }
    for (Rank *rank = cluster->ranks; rank < cluster->ranks + cluster->size; rank++) {
        for (size_t i = 0; i < first->n; i++)
            rank->collective->values[i] = first->values[i];
        rank->collective->complete = true;
        rank->collective = NULL;
    }
    cluster->waiting = 0;
}

static void *join(MpwcTransport *self, Request request)
{
    Rank *rank = (Rank *)self;
    CU_ASSERT_PTR_NULL_FATAL(rank->collective);
    rank->cluster->waiting++;
    return rank->collective = g_memdup2(&request, sizeof request);
}

static void *sum(MpwcTransport *self, uint64_t *values, size_t n)
{
    return join(self, (Request){SUM, .values = values, .n = n});
}

static void *exchange_sizes(MpwcTransport *self, const MpwcRound *round)
{
    return join(self, (Request){SIZES, .round = round});
}

static void *exchange_bytes(MpwcTransport *self, const MpwcRound *round)
{
    return join(self, (Request){BYTES, .round = round});
}

static bool test(MpwcTransport *self, void *request)
{
    Cluster *cluster = ((Rank *)self)->cluster;
    if (is_late(self))
        return false;
    if (cluster->waiting == cluster->size)
        complete_collective(cluster);
    bool complete = ((Request *)request)->complete;
    if (complete)
        g_free(request);
    return complete;
}

Cluster *cluster_new(uint32_t ranks, GRand *random)
{
    Cluster *cluster = g_new(Cluster, 1);
    *cluster = (Cluster){random, ranks, 0, g_new0(Rank, ranks)};
    for (uint32_t i = 0; i < ranks; i++) {
        Rank *rank = &cluster->ranks[i];
        rank->transport = (MpwcTransport){i,   ranks,          send_message,   receive_message,
                                          sum, exchange_sizes, exchange_bytes, test};
        rank->cluster = cluster;
        rank->mail = mpwc_mail_new(&rank->transport);
    }
    return cluster;
}

void cluster_free(Cluster *cluster)
{
    CU_ASSERT_EQUAL(cluster->waiting, 0);
    for (Rank *rank = cluster->ranks; rank < cluster->ranks + cluster->size; rank++) {
        int tries = 0;
        while (mpwc_mail_unreceived(rank->mail, MPWC_ANY_RANK) > 0 && tries < 10000)
            tries++;
        CU_ASSERT(tries < 10000 && rank->arrivals.length == 0);
        mpwc_mail_free(rank->mail);
    }
    g_free(cluster->ranks);
    g_free(cluster);
}

MpwcTransport *cluster_transport(Cluster *cluster, uint32_t rank)
{
    return &cluster->ranks[rank].transport;
}

MpwcMail *cluster_mail(Cluster *cluster, uint32_t rank)
{
    return cluster->ranks[rank].mail;
}
