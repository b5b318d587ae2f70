#include "count/gate.h"

#include "base/pages.h"
#include "count/cells.h"
#include "count/repeats.h"

/* The filter is emptied when one bit in this many is set. */
#define FULL_SHARE 8

/* The gate reconsiders after a word for every so many bits. */
#define BITS_A_WORD 512

/* The shares of new words above which it shuts, and below which it opens. It breaks even on the
 * word pairs of prose, which are between the two. */
#define SHUTS_ABOVE 0.65
#define OPENS_BELOW 0.45

/* One word in this many is in the sample for `repeats`. */
#define SAMPLE_RATE 256

struct MpwcGate {
    const MpwcTable *table;
    enum {
        OPEN,
        SHUT,
        OPEN_FOR_GOOD,
    } state;
    uint64_t words, newcomers; /* those since it last reconsidered; its newcomers by then */

    MpwcPages filter; /* a bit for each hash value that has come */
    size_t bits, bits_set;
    MpwcRepeats repeats;
    uint64_t ever_held;

    const uint8_t *text;
    size_t n_held, n_taken;
    uint32_t places[MPWC_BATCH_WORDS];
    MpwcExtent admitted[MPWC_BATCH_WORDS], held[MPWC_BATCH_WORDS];
};

MpwcGate *mpwc_gate_new(const MpwcTable *table, size_t bytes)
{
    MpwcGate *gate = g_new0(MpwcGate, 1);
    gate->table = table;
    gate->bits = 8 * bytes;
    mpwc_pages_reserve(&gate->filter, bytes);
    return gate;
}

void mpwc_gate_free(MpwcGate *gate)
{
    mpwc_pages_clear(&gate->filter);
    mpwc_repeats_clear(&gate->repeats);
    g_free(gate);
}

/* A running count of the words that were new to whichever had the first look. */
static uint64_t count_newcomers(const MpwcGate *gate)
{
    return gate->state == SHUT ? gate->ever_held : mpwc_table_newcomers(gate->table);
}

static void reconsider(MpwcGate *gate)
{
    const double share = (double)(count_newcomers(gate) - gate->newcomers) / (double)gate->words;
    gate->state = share > (gate->state == SHUT ? OPENS_BELOW : SHUTS_ABOVE) ? SHUT : OPEN;
    if (gate->bits_set > gate->bits / FULL_SHARE) {
        memset(gate->filter.data, 0, gate->bits / 8);
        gate->bits_set = 0;
        /* Words come back later than the filter remembers. The table can grow to hold them. */
        if (mpwc_repeats_prevail(&gate->repeats))
            gate->state = OPEN_FOR_GOOD;
    }
    gate->words = 0;
    gate->newcomers = count_newcomers(gate);
}

static MpwcBatch sift(MpwcGate *gate, MpwcBatch words)
{
    uint64_t *filter = (void *)gate->filter.data;
    mpwc_find_cells(&words, filter, gate->bits, 1, gate->places);
    size_t n_held = 0;
    for (size_t i = 0; i < words.n; i++) {
        const uint32_t place = gate->places[i];
        const uint64_t unset = ~filter[place / 64] >> place % 64 & 1;
        filter[place / 64] |= (uint64_t)1 << place % 64;
        gate->admitted[i - n_held] = gate->held[n_held] = words.extents[i];
        n_held += unset;
        if (G_UNLIKELY(place % SAMPLE_RATE < unset))
            mpwc_repeats_note(&gate->repeats, mpwc_batch_word(&words, i));
    }
    gate->bits_set += n_held;
    gate->ever_held += n_held;
    gate->text = words.text;
    gate->n_held = n_held;
    gate->n_taken = 0;
    return (MpwcBatch){words.text, gate->admitted, NULL, words.n - n_held};
}

MpwcBatch mpwc_gate_admit(MpwcGate *gate, const MpwcBatch *words)
{
    if (gate->state != OPEN_FOR_GOOD && gate->words > gate->bits / BITS_A_WORD)
        reconsider(gate);
    gate->words += words->n;
    return gate->state == SHUT ? sift(gate, *words) : *words;
}

bool mpwc_gate_holds_words(const MpwcGate *gate)
{
    return gate->n_taken < gate->n_held;
}

size_t mpwc_gate_take(MpwcGate *gate, MpwcRecord records[MPWC_RECORD_BATCH])
{
    const MpwcBatch held = {gate->text, gate->held + gate->n_taken, NULL,
                            MIN(gate->n_held - gate->n_taken, MPWC_RECORD_BATCH)};
    for (size_t i = 0; i < held.n; i++)
        records[i] = (MpwcRecord){mpwc_batch_word(&held, i), 1};
    gate->n_taken += held.n;
    return held.n;
}
