#include "count/screen.h"

#include "base/pages.h"
#include "count/cells.h"
#include "count/seen.h"

/* Traits are sought in the text that this many words cover, and only then in each word. */
#define RUN_WORDS ((size_t)64)

struct MpwcScreen {
    MpwcScreenConfig config;
    bool seeks_traits;
    size_t cells;
    MpwcPages open; /* a bit for each cell that reaches the floor */
    MpwcSeen *seen; /* with `once`: the dropped words of the last document */
    uint64_t dropped, fingerprint;
    uint32_t places[MPWC_BATCH_WORDS];
    bool passes[MPWC_BATCH_WORDS];
    MpwcWordList passed;
};

/* For up to 64 cells. */
MPWC_INLINE uint64_t open_bits(const MpwcCell *cells, size_t n, MpwcCell floor)
{
    uint8_t flags[64] = {0};
    for (size_t i = 0; i < n; i++)
        flags[i] = cells[i] >= floor;
    uint64_t bits = 0;
    for (size_t i = 0; i < sizeof flags; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        /* The product has the low bit of each byte in its top byte. */
        bits |= (GUINT64_FROM_LE(eight) * 0x0102040810204080U >> 56) << i;
    }
    return bits;
}

MpwcScreen *mpwc_screen_new(const MpwcSketch *sketch, const MpwcScreenConfig *config)
{
    MpwcScreen *screen = g_new0(MpwcScreen, 1);
    screen->config = *config;
    for (size_t trait = 0; trait < MPWC_TRAITS; trait++)
        screen->seeks_traits |= config->traits[trait];
    screen->seen = config->once ? mpwc_seen_new() : NULL;

    const MpwcCell *cells = mpwc_sketch_cells(sketch, &screen->cells);
    mpwc_pages_reserve(&screen->open, mpwc_screen_bytes(screen));
    uint64_t *open = (void *)screen->open.data;
    const size_t whole = screen->cells / 64;
    for (size_t i = 0; i < whole; i++)
        open[i] = open_bits(cells + 64 * i, 64, config->floor);
    open[whole] = open_bits(cells + 64 * whole, screen->cells % 64, config->floor);
    return screen;
}

void mpwc_screen_free(MpwcScreen *screen)
{
    mpwc_pages_clear(&screen->open);
    g_clear_pointer(&screen->seen, mpwc_seen_free);
    g_free(screen);
}

size_t mpwc_screen_bytes(const MpwcScreen *screen)
{
    return (screen->cells / 64 + 1) * sizeof(uint64_t);
}

static bool has_trait(const MpwcScreen *screen, MpwcBytes text)
{
    uint64_t found[MPWC_TRAITS] = {0};
    screen->config.kernel->count_traits(&(MpwcRecord){text, 1}, 1, found);
    bool has = false;
    for (size_t trait = 0; trait < MPWC_TRAITS; trait++)
        has |= screen->config.traits[trait] & (found[trait] > 0);
    return has;
}

static MpwcBytes covered_text(const MpwcBatch *words, size_t from, size_t to)
{
    uint32_t start = UINT32_MAX, end = 0;
    for (size_t i = from; i < to; i++) {
        start = MIN(start, words->extents[i].start);
        end = MAX(end, words->extents[i].end);
    }
    return (MpwcBytes){words->text + start, end - start};
}

/* Lets the words pass that have one of the traits. */
static void pass_odd_words(MpwcScreen *screen, const MpwcBatch *words)
{
    if (!has_trait(screen, covered_text(words, 0, words->n)))
        return;
    for (size_t from = 0; from < words->n; from += RUN_WORDS) {
        const size_t to = MIN(from + RUN_WORDS, words->n);
        if (!has_trait(screen, covered_text(words, from, to)))
            continue;
        for (size_t i = from; i < to; i++)
            screen->passes[i] |= has_trait(screen, mpwc_batch_word(words, i));
    }
}

/* A dropped word adds 1 for each document. Where that cannot be told here, the combiner tells. */
static void drop_once(MpwcScreen *screen, const MpwcBatch *words)
{
    for (size_t i = 0; i < words->n; i++) {
        if (screen->passes[i])
            continue;
        MpwcSighting sighting =
            mpwc_seen_add(screen->seen, mpwc_batch_word(words, i), words->values[i]);
        screen->passes[i] = sighting == MPWC_SEEN_NO_ROOM;
        screen->dropped += sighting == MPWC_SEEN_FIRST;
    }
}

static MpwcBatch gather(MpwcScreen *screen, const MpwcBatch *words)
{
    const MpwcBatch batch = *words;
    MpwcWordList *passed = &screen->passed;
    size_t n = 0;
    for (size_t i = 0; i < batch.n; i++) {
        passed->extents[n] = batch.extents[i];
        if (screen->config.once)
            passed->values[n] = batch.values[i];
        n += screen->passes[i];
    }
    return (MpwcBatch){batch.text, passed->extents, screen->config.once ? passed->values : NULL, n};
}

MpwcBatch mpwc_screen_sift(MpwcScreen *screen, const MpwcBatch *words, bool shared)
{
    const uint64_t *open = (const void *)screen->open.data;
    const size_t n = words->n;
    screen->fingerprint += mpwc_find_cells(words, open, screen->cells, 1, screen->places);
    if (n == 0 || shared)
        return *words;
    for (size_t i = 0; i < n; i++)
        screen->passes[i] = open[screen->places[i] / 64] >> screen->places[i] % 64 & 1;
    if (screen->seeks_traits)
        pass_odd_words(screen, words);
    if (screen->config.once)
        drop_once(screen, words);
    const MpwcBatch passed = gather(screen, words);
    screen->dropped += screen->config.once ? 0 : n - passed.n;
    return passed;
}

uint64_t mpwc_screen_dropped(const MpwcScreen *screen)
{
    return screen->dropped;
}

uint64_t mpwc_screen_fingerprint(const MpwcScreen *screen)
{
    return screen->fingerprint;
}
