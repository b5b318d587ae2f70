#include "comm/mail.h"

/* Buffers of received messages are kept for the next ones, as fresh memory is slow to touch. */
#define SPARES      8
#define SPARE_BYTES MPWC_MIB

typedef struct {
    MpwcBuffer message;
    MpwcTag tag;
    void *request; /* NULL for a message to this rank itself */
} Letter;

typedef struct {
    GQueue letters; /* oldest first */
    size_t bytes;
} Outbox;

struct MpwcMail {
    MpwcTransport *transport;
    Outbox *outboxes; /* for each rank */
    MpwcBuffer spares[SPARES];
    size_t n_spares;
};

MpwcMail *mpwc_mail_new(MpwcTransport *transport)
{
    MpwcMail *mail = g_new0(MpwcMail, 1);
    mail->transport = transport;
    mail->outboxes = g_new0(Outbox, transport->size);
    return mail;
}

void mpwc_mail_free(MpwcMail *mail)
{
    for (size_t i = 0; i < mail->n_spares; i++)
        mpwc_buffer_clear(&mail->spares[i]);
    g_free(mail->outboxes);
    g_free(mail);
}

static size_t weight(const Letter *letter)
{
    return sizeof *letter + letter->message.size;
}

/* Returns the letter's message. */
static MpwcBuffer remove_letter(Outbox *outbox, GList *link)
{
    g_autofree Letter *letter = link->data;
    g_queue_delete_link(&outbox->letters, link);
    outbox->bytes -= weight(letter);
    return letter->message;
}

static void recycle(MpwcMail *mail, MpwcBuffer buffer)
{
    buffer.size = 0;
    if (mail->n_spares < SPARES && buffer.capacity > 0 && buffer.capacity <= SPARE_BYTES)
        mail->spares[mail->n_spares++] = buffer;
    else
        mpwc_buffer_clear(&buffer);
}

static size_t forget_received(MpwcMail *mail, uint32_t to)
{
    Outbox *outbox = &mail->outboxes[to];
    for (const Letter *oldest; (oldest = g_queue_peek_head(&outbox->letters)) != NULL &&
                               oldest->request != NULL &&
                               mail->transport->test(mail->transport, oldest->request);)
        recycle(mail, remove_letter(outbox, outbox->letters.head));
    return outbox->bytes;
}

static void post(MpwcMail *mail, uint32_t to, MpwcTag tag, const MpwcBuffer *message)
{
    MpwcTransport *transport = mail->transport;
    forget_received(mail, to);
    Letter *letter = g_new(Letter, 1);
    *letter = (Letter){*message, tag, NULL};
    if (to != transport->rank)
        letter->request = transport->send(transport, to, tag, mpwc_buffer_bytes(message));
    g_queue_push_tail(&mail->outboxes[to].letters, letter);
    mail->outboxes[to].bytes += weight(letter);
}

void mpwc_mail_send(MpwcMail *mail, uint32_t to, MpwcTag tag, MpwcBuffer *message)
{
    post(mail, to, tag, message);
    *message = mail->n_spares > 0 ? mail->spares[--mail->n_spares] : (MpwcBuffer){0};
}

void mpwc_mail_signal(MpwcMail *mail, uint32_t to, MpwcTag tag)
{
    post(mail, to, tag, &(MpwcBuffer){0});
}

static bool receive_own(MpwcMail *mail, MpwcTag tag, MpwcBuffer *message)
{
    Outbox *own = &mail->outboxes[mail->transport->rank];
    for (GList *link = own->letters.head; link != NULL; link = link->next) {
        if (((const Letter *)link->data)->tag == tag) {
            recycle(mail, *message);
            *message = remove_letter(own, link);
            return true;
        }
    }
    return false;
}

bool mpwc_mail_receive(MpwcMail *mail, uint32_t *from, MpwcTag tag, MpwcBuffer *message)
{
    MpwcTransport *transport = mail->transport;
    if ((*from == MPWC_ANY_RANK || *from == transport->rank) && receive_own(mail, tag, message)) {
        *from = transport->rank;
        return true;
    }
    return transport->size > 1 && *from != transport->rank &&
           transport->receive(transport, from, tag, message);
}

size_t mpwc_mail_unreceived(MpwcMail *mail, uint32_t to)
{
    if (to != MPWC_ANY_RANK)
        return forget_received(mail, to);
    size_t bytes = 0;
    for (uint32_t rank = 0; rank < mail->transport->size; rank++)
        bytes += forget_received(mail, rank);
    return bytes;
}

void mpwc_mail_discard(MpwcMail *mail)
{
    g_auto(MpwcBuffer) message = {0};
    for (MpwcTag tag = 0; tag < MPWC_TAGS; tag++) {
        for (uint32_t from = MPWC_ANY_RANK; mpwc_mail_receive(mail, &from, tag, &message);)
            from = MPWC_ANY_RANK;
    }
}
