/* Records in memory: chains of small links, drawn from a pool. A link that one chain releases is
 * the next that another fills, so memory is seldom touched for the first time. */
#pragma once

#include "base/record.h"

typedef struct MpwcPool MpwcPool;

MpwcPool *mpwc_pool_new(void);
MpwcPool *mpwc_pool_ref(MpwcPool *pool);
/* The last owner must have cleared its chains. */
void mpwc_pool_unref(MpwcPool *pool);

/* If no link is in use, gives some memory back to the system. Returns whether it did. */
bool mpwc_pool_shrink(MpwcPool *pool);

typedef struct MpwcLink MpwcLink;
struct MpwcLink {
    MpwcLink *next;
    size_t size;    /* of the records; not kept up in a chain's last link */
    uint8_t data[]; /* encoded and padded */
};

/* The link to prefetch while this one is read: the processor cannot foresee the jump. */
static inline const MpwcLink *mpwc_link_next_or_last(const MpwcLink *link)
{
    return link->next != NULL ? link->next : link;
}

/* Zeroed, it is empty. */
typedef struct {
    uint8_t *end;     /* of the records in `last` */
    int64_t room;     /* for the next word */
    uint32_t n;       /* records, modulo 2^32 */
    uint32_t omitted; /* the bytes that all words start with, and that are not stored */
    MpwcLink *first, *last;
    size_t bytes; /* of memory */
} MpwcChain;

/* Adds a link with room to store this many bytes of a word, and returns its size. */
size_t mpwc_chain_extend(MpwcChain *chain, MpwcPool *pool, size_t size);

/* Fetches the place for the next record, if the chain has any. */
MPWC_INLINE void mpwc_chain_prefetch_end(const MpwcChain *chain)
{
    if (chain->end == NULL)
        return;
    __builtin_prefetch(chain->end, 1);
    __builtin_prefetch(chain->end + 64, 1);
}

/* Appends a record, but for the first `skip` bytes. Returns the memory that the chain grew by. */
MPWC_INLINE size_t mpwc_chain_append(MpwcChain *chain, MpwcPool *pool, MpwcRecord record,
                                     size_t skip)
{
    size_t grown = 0;
    record.word = mpwc_bytes_after(record.word, skip);
    if (G_UNLIKELY((int64_t)record.word.size > chain->room))
        grown = mpwc_chain_extend(chain, pool, record.word.size);
    uint8_t *start = chain->end;
    __builtin_prefetch(start + 128, 1);
    uint8_t *end = mpwc_record_encode(start, &record);
    chain->room -= end - start;
    chain->end = end;
    chain->n++;
    return grown;
}

static inline MpwcBytes mpwc_chain_records(const MpwcChain *chain, const MpwcLink *link)
{
    return (MpwcBytes){link->data,
                       link == chain->last ? (size_t)(chain->end - link->data) : link->size};
}

/* Points an entry at each record, in no particular order. */
void mpwc_chain_list(const MpwcChain *chain, const uint8_t **entries);

/* Moves all records, as `entries` lists them, to empty chains: `each` to one after another.
 * Those may omit more of their words. */
void mpwc_chain_deal(MpwcChain *chain, MpwcPool *pool, const uint8_t *const *entries, size_t each,
                     MpwcChain *to);

/* Releases the first link. */
void mpwc_chain_shorten(MpwcChain *chain, MpwcPool *pool);
void mpwc_chain_clear(MpwcChain *chain, MpwcPool *pool);
