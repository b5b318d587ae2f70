/* The non-blocking calls that ranks talk through while they work. MPI provides them; the unit tests
 * provide them for several ranks in one process.
 *
 * A call that returns a request borrows its arguments until `test` has said that it is complete. */
#pragma once

#include "base/buffer.h"

#define MPWC_ANY_RANK UINT32_MAX

/* Between two ranks, messages with the same tag keep their order. */
typedef enum {
    MPWC_TAG_CLAIM, /* to rank 0: a rank wants a task */
    MPWC_TAG_TASK,  /* its answer */
    MPWC_TAG_OFFER, /* to the reader of a stream: a rank has nothing to do */
    MPWC_TAG_TEXT,  /* its answers */
    MPWC_TAG_LINES, /* to the writer of a part */
    MPWC_TAGS,
} MpwcTag;

/* One round of a shuffle. In both arrays of bytes, those for or from rank r are at r * stride. */
typedef struct {
    size_t stride;
    uint8_t *outboxes, *inboxes;
    uint32_t *outgoing, *incoming; /* sizes, for each rank */
} MpwcRound;

typedef struct MpwcTransport MpwcTransport;
struct MpwcTransport {
    uint32_t rank, size;

    /* To another rank. Complete only once that rank has received it. */
    void *(*send)(MpwcTransport *self, uint32_t to, MpwcTag tag, MpwcBytes message);
    /* If a message from *from, or from any for MPWC_ANY_RANK, is waiting: replaces the buffer's
     * bytes with it, and sets *from. */
    bool (*receive)(MpwcTransport *self, uint32_t *from, MpwcTag tag, MpwcBuffer *message);

    /* Collective, for two ranks or more, and one at a time. */
    void *(*sum)(MpwcTransport *self, uint64_t *values, size_t n);
    void *(*exchange_sizes)(MpwcTransport *self, const MpwcRound *round);
    void *(*exchange_bytes)(MpwcTransport *self, const MpwcRound *round);

    /* Frees a request that is complete, and says whether it was. */
    bool (*test)(MpwcTransport *self, void *request);
};
