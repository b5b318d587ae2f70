#include "reduce/chain.h"

#include "base/pages.h"

#define LINK_BYTES (8 * MPWC_KIB)
/* What is left for a word, after its header and what mpwc_copy_padded() may overwrite. A longer
 * word gets a link of its own, from the heap. */
#define LINK_ROOM (LINK_BYTES - sizeof(MpwcLink) - MPWC_HEADER_LONG - 64)

/* Slabs double between these sizes. The largest can be unmapped in a few milliseconds. */
#define SLAB_LEAST (64 * MPWC_KIB)
#define SLAB_MOST  (32 * MPWC_MIB)

struct MpwcPool {
    GArray *slabs;   /* of MpwcPages */
    size_t unused;   /* bytes at the end of the last slab */
    MpwcLink *spare; /* a stack */
    size_t in_use;
};

static void clear_slab(gpointer slab)
{
    mpwc_pages_clear(slab);
}

MpwcPool *mpwc_pool_new(void)
{
    MpwcPool *pool = g_rc_box_new0(MpwcPool);
    pool->slabs = g_array_new(FALSE, FALSE, sizeof(MpwcPages));
    g_array_set_clear_func(pool->slabs, clear_slab);
    return pool;
}

MpwcPool *mpwc_pool_ref(MpwcPool *pool)
{
    return g_rc_box_acquire(pool);
}

static void clear_pool(gpointer pool)
{
    g_array_unref(((MpwcPool *)pool)->slabs);
}

void mpwc_pool_unref(MpwcPool *pool)
{
    g_rc_box_release_full(pool, clear_pool);
}

bool mpwc_pool_shrink(MpwcPool *pool)
{
    if (pool->in_use > 0 || pool->slabs->len == 0)
        return false;
    pool->spare = NULL;
    pool->unused = 0;
    g_array_set_size(pool->slabs, pool->slabs->len - 1);
    return true;
}

static MpwcPages last_slab(const MpwcPool *pool)
{
    const GArray *slabs = pool->slabs;
    return slabs->len > 0 ? g_array_index(slabs, MpwcPages, slabs->len - 1) : (MpwcPages){0};
}

static MpwcLink *take_link(MpwcPool *pool)
{
    pool->in_use++;
    MpwcLink *link = pool->spare;
    if (link != NULL) {
        pool->spare = link->next;
        return link;
    }
    if (pool->unused < LINK_BYTES + MPWC_PADDING) {
        MpwcPages slab = {0};
        mpwc_pages_reserve(&slab, CLAMP(4 * last_slab(pool).size, SLAB_LEAST, SLAB_MOST));
        g_array_append_val(pool->slabs, slab);
        pool->unused = slab.size;
    }
    MpwcPages slab = last_slab(pool);
    link = (MpwcLink *)(void *)(slab.data + slab.size - pool->unused);
    pool->unused -= LINK_BYTES;
    return link;
}

static size_t link_bytes(size_t word_size)
{
    return word_size <= LINK_ROOM ? LINK_BYTES
                                  : sizeof(MpwcLink) + MPWC_HEADER_LONG + word_size + MPWC_PADDING;
}

static size_t first_word_size(const MpwcLink *link)
{
    return mpwc_record_decode(link->data).word.size;
}

static void attach(MpwcChain *chain, MpwcLink *link, size_t word_size)
{
    link->next = NULL;
    if (chain->last != NULL) {
        chain->last->size = mpwc_chain_records(chain, chain->last).size;
        chain->last->next = link;
    } else {
        chain->first = link;
    }
    chain->last = link;
    chain->end = link->data;
    chain->room = word_size <= LINK_ROOM ? (int32_t)LINK_ROOM : 0;
    chain->bytes += link_bytes(word_size);
}

size_t mpwc_chain_extend(MpwcChain *chain, MpwcPool *pool, size_t size)
{
    attach(chain, size <= LINK_ROOM ? take_link(pool) : g_malloc(link_bytes(size)), size);
    return link_bytes(size);
}

void mpwc_chain_list(const MpwcChain *chain, const uint8_t **entries)
{
    for (const MpwcLink *link = chain->first; link != NULL; link = link->next) {
        const MpwcBytes records = mpwc_chain_records(chain, link);
        /* The processor cannot foresee the jump to the next link. */
        const uint8_t *ahead = (const uint8_t *)(link->next != NULL ? link->next : link);
        for (const uint8_t *at = records.data; at < records.data + records.size;) {
            __builtin_prefetch(ahead + (at - records.data), 0, 2);
            *entries++ = at;
            MpwcBytes word = mpwc_record_decode(at).word;
            at = word.data + word.size;
        }
    }
}

static void release_link(MpwcPool *pool, MpwcLink *link)
{
    if (first_word_size(link) > LINK_ROOM) {
        g_free(link);
        return;
    }
    link->next = pool->spare;
    pool->spare = link;
    pool->in_use--;
}

void mpwc_chain_deal(MpwcChain *chain, MpwcPool *pool, const uint8_t *const *entries, size_t each,
                     MpwcChain *to)
{
    /* A word with a link of its own is not copied: the link changes chains. */
    for (MpwcLink **link = &chain->first; *link != NULL;) {
        if (first_word_size(*link) > LINK_ROOM)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    for (size_t first = 0; first < chain->n; first += each, to++) {
        for (size_t i = first; i < MIN(first + each, chain->n); i++) {
            const MpwcRecord record = mpwc_record_decode(entries[i]);
            const size_t size = record.word.size;
            if (G_UNLIKELY(size > LINK_ROOM)) {
                attach(to, (MpwcLink *)(void *)(entries[i] - offsetof(MpwcLink, data)), size);
                to->end += record.word.data + size - entries[i];
                to->n++;
                continue;
            }
            if (!mpwc_chain_has_room(to, size))
                mpwc_chain_extend(to, pool, size);
            mpwc_chain_append(to, &record);
        }
    }
    mpwc_chain_clear(chain, pool);
}

void mpwc_chain_shorten(MpwcChain *chain, MpwcPool *pool)
{
    MpwcLink *link = chain->first;
    chain->first = link->next;
    release_link(pool, link);
}

void mpwc_chain_clear(MpwcChain *chain, MpwcPool *pool)
{
    while (chain->first != NULL)
        mpwc_chain_shorten(chain, pool);
    *chain = (MpwcChain){0};
}
