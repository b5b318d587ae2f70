/* Records in memory: chains of small chunks, drawn from a pool. A chunk that one chain releases is
 * the next that another fills, so memory is seldom touched for the first time. */
#pragma once

#include "base/record.h"

typedef struct MpwcPool MpwcPool;

MpwcPool *mpwc_pool_new(void);
MpwcPool *mpwc_pool_ref(MpwcPool *pool);
/* The last owner must have cleared its chains. */
void mpwc_pool_unref(MpwcPool *pool);

/* If no chunk is in use, gives some memory back to the system. Returns whether it did. */
bool mpwc_pool_shrink(MpwcPool *pool);

typedef struct MpwcChunkOfRecords MpwcLink;
struct MpwcChunkOfRecords {
    MpwcLink *next;
    size_t size;    /* of the records; not kept up in a chain's last link */
    uint8_t data[]; /* encoded and padded */
};

/* Zeroed, it is empty. */
typedef struct {
    uint8_t *end; /* of the records in `last` */
    int32_t room; /* for the next word */
    uint32_t n;   /* records, modulo 2^32 */
    MpwcLink *first, *last;
    size_t bytes; /* of memory */
} MpwcChain;

/* Adds a link with room for a word of this size. Returns the bytes of memory that it took. */
size_t mpwc_chain_extend(MpwcChain *chain, MpwcPool *pool, size_t size);

MPWC_INLINE bool mpwc_chain_has_room(const MpwcChain *chain, size_t size)
{
    return (int64_t)size <= chain->room;
}

/* The chain must have room. */
MPWC_INLINE void mpwc_chain_append(MpwcChain *chain, const MpwcRecord *record)
{
    uint8_t *start = chain->end, *end = mpwc_record_encode(start, record);
    chain->room -= (int32_t)(end - start);
    chain->end = end;
    chain->n++;
}

static inline MpwcBytes mpwc_chain_records(const MpwcChain *chain, const MpwcLink *link)
{
    return (MpwcBytes){link->data,
                       link == chain->last ? (size_t)(chain->end - link->data) : link->size};
}

/* Points an entry at each record. */
void mpwc_chain_list(const MpwcChain *chain, const uint8_t **entries);

/* Moves all records, as `entries` lists them, to empty chains: `each` to one after another. */
void mpwc_chain_deal(MpwcChain *chain, MpwcPool *pool, const uint8_t *const *entries, size_t each,
                     MpwcChain *to);

/* Releases the first link. */
void mpwc_chain_shorten(MpwcChain *chain, MpwcPool *pool);
void mpwc_chain_clear(MpwcChain *chain, MpwcPool *pool);
