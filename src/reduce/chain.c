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

size_t mpwc_chain_extend(MpwcChain *chain, MpwcPool *pool, size_t size)
{
    const bool pooled = size <= LINK_ROOM;
    const size_t bytes =
        pooled ? LINK_BYTES : sizeof(MpwcLink) + MPWC_HEADER_LONG + size + MPWC_PADDING;
    MpwcLink *link = pooled ? take_link(pool) : g_malloc(bytes);
    link->next = NULL;
    if (chain->last != NULL) {
        chain->last->size = mpwc_chain_records(chain, chain->last).size;
        chain->last->next = link;
    } else {
        chain->first = link;
    }
    chain->last = link;
    chain->end = link->data;
    chain->room = (int64_t)MAX(LINK_ROOM, size);
    chain->bytes += bytes;
    return bytes;
}

static bool is_pooled(const MpwcLink *link)
{
    return mpwc_record_decode(link->data).word.size <= LINK_ROOM;
}

/* Lists a record and returns the next; prefetches the same place in a link that is to come. */
MPWC_INLINE size_t list_one(const MpwcLink *link, size_t at, const MpwcLink *coming,
                            const uint8_t **entry)
{
    __builtin_prefetch((const uint8_t *)coming + at, 0, 2);
    *entry = link->data + at;
    MpwcBytes word = mpwc_record_decode(*entry).word;
    for (size_t line = 64; G_UNLIKELY(line < MIN(word.size, LINK_ROOM)); line += 64)
        __builtin_prefetch((const uint8_t *)coming + at + line, 0, 2);
    return (size_t)(word.data - link->data) + word.size;
}

void mpwc_chain_list(const MpwcChain *chain, const uint8_t **entries)
{
    /* Each record's place hangs on the one before, so two links are walked side by side. */
    for (const MpwcLink *a = chain->first; a != NULL; a = a->next != NULL ? a->next->next : NULL) {
        const MpwcLink *b = mpwc_link_next_or_last(a), *c = mpwc_link_next_or_last(b),
                       *d = mpwc_link_next_or_last(c);
        const size_t a_size = mpwc_chain_records(chain, a).size;
        const size_t b_size = b != a ? mpwc_chain_records(chain, b).size : 0;
        size_t i = 0, j = 0;
        while (i < a_size && j < b_size) {
            i = list_one(a, i, c, entries++);
            j = list_one(b, j, d, entries++);
        }
        while (i < a_size)
            i = list_one(a, i, c, entries++);
        while (j < b_size)
            j = list_one(b, j, d, entries++);
    }
}

static void release_link(MpwcPool *pool, MpwcLink *link)
{
    if (!is_pooled(link)) {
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
    /* A word with a link of its own is freed as soon as it is copied: there may be many. */
    for (MpwcLink **link = &chain->first; *link != NULL;) {
        if (is_pooled(*link))
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    for (size_t first = 0; first < chain->n; first += each, to++) {
        const size_t end = MIN(first + each, chain->n), skip = to->omitted - chain->omitted;
        for (size_t i = first; i < end; i++) {
            const MpwcRecord record = mpwc_record_decode(entries[i]);
            mpwc_chain_append(to, pool, record, skip);
            if (G_UNLIKELY(record.word.size > LINK_ROOM))
                g_free((void *)(entries[i] - offsetof(MpwcLink, data)));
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
