#include "shuffle/relay.h"

#include "base/error.h"

/* A request is one byte for "more", or none for "stop". An empty answer means "no more". */
static const MpwcBytes more = {(const uint8_t *)"+", 1}, nothing = {(const uint8_t *)"", 0};

typedef struct {
    MpwcComm *comm;
    uint32_t leader;
    MpwcWatcher watcher;
    bool called_off;
} Sender;

static bool answer(Sender *sender, MpwcBytes block)
{
    g_auto(MpwcBuffer) request = {0};
    mpwc_comm_receive(sender->comm, sender->leader, &request, sender->watcher);
    sender->called_off = request.size == 0;
    if (!sender->called_off)
        mpwc_comm_send(sender->comm, sender->leader, block);
    return !sender->called_off;
}

static bool send_block(void *self, MpwcBytes block, GError **error)
{
    return answer(self, block) || mpwc_stop(error);
}

bool mpwc_relay_send(MpwcComm *comm, uint32_t leader, MpwcProducer producer, MpwcWatcher watcher,
                     GError **error)
{
    Sender sender = {comm, leader, watcher, false};
    if (*error == NULL)
        producer.produce(producer.self, (MpwcByteSink){send_block, &sender}, error);
    if (sender.called_off)
        mpwc_forgive(error, MPWC_ERROR_STOPPED);
    else
        answer(&sender, nothing);
    return *error == NULL;
}

bool mpwc_relay_collect(MpwcComm *comm, uint32_t end, MpwcByteSink sink, MpwcWatcher watcher,
                        GError **error)
{
    g_auto(MpwcBuffer) block = {0};
    for (uint32_t from = mpwc_comm_rank(comm) + 1; from < end; from++) {
        do {
            mpwc_comm_send(comm, from, *error == NULL ? more : nothing);
            block.size = 0;
            if (*error == NULL)
                mpwc_comm_receive(comm, from, &block, watcher);
            if (block.size > 0)
                sink.take(sink.self, mpwc_buffer_bytes(&block), error);
        } while (block.size > 0);
    }
    return *error == NULL;
}
