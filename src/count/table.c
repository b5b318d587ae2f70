#include "count/table.h"

#include "base/pages.h"
#include "count/long_words.h"
#include "count/repeats.h"

#include <sys/random.h>

/* The size at which the table is first drained, however large its budget: room for a million
 * short words. It doubles while most of what is drained was drained before. Words that do not come
 * back are cheaper to sort than to keep in a table that is far larger than the caches. */
#define FIRST_ALLOWANCE (80 * MPWC_MIB)

/* Below this size, the table of the shortest words is kept an eighth full, so that nearly every
 * word is at home. */
#define SPARSE_BYTES (4 * MPWC_MIB)

/* A flat table below this share of the allowance may always grow, so that one size class cannot
 * starve the others. */
#define FREE_GROWTH_SHARE 32

/* Of every SAMPLE_STRIDE slots, the first MPWC_RECORD_BATCH are the sample for `repeats`. */
#define SAMPLE_STRIDE (256 * MPWC_RECORD_BATCH)

typedef struct {
    MpwcFlat flat;
    MpwcPages pages;
} SizeClass;

struct MpwcTable {
    const MpwcKernel *kernel;
    size_t budget, allowance;
    bool full;
    SizeClass classes[MPWC_FLAT_CLASSES];
    MpwcLongWords *long_words;
    MpwcRepeats repeats;
    MpwcWordList longer[2]; /* each class reads one and fills the other */
    MpwcWordList waiting;   /* records that are to make a batch, */
    MpwcBuffer copies;      /* and their words */
    uint64_t balance, drained_words;

    /* A drain goes through the classes, and then the long words. */
    bool draining, may_widen, oversized;
    size_t drained_class, drained_slots;
    uint8_t taken[MPWC_RECORD_BATCH * MPWC_FLAT_WIDEST + MPWC_PADDING];
};

MpwcTable *mpwc_table_new(const MpwcKernel *kernel, MpwcCountMode mode, size_t budget)
{
    struct {
        MpwcLane flat[2];
        uint64_t long_words;
    } seeds;
    if (getrandom(&seeds, sizeof seeds, 0) != sizeof seeds)
        g_error("no random numbers");

    MpwcTable *table = g_new0(MpwcTable, 1);
    table->kernel = kernel;
    table->budget = budget;
    table->allowance = MIN(budget, FIRST_ALLOWANCE);
    for (size_t c = 0; c < MPWC_FLAT_CLASSES; c++) {
        table->classes[c].flat = (MpwcFlat){
            .width = MPWC_FLAT_WIDTH(c), .mode = mode, .seed = {seeds.flat[0], seeds.flat[1]}};
    }
    table->long_words = mpwc_long_words_new(mode, seeds.long_words);
    return table;
}

void mpwc_table_free(MpwcTable *table)
{
    for (size_t c = 0; c < MPWC_FLAT_CLASSES; c++)
        mpwc_pages_clear(&table->classes[c].pages);
    mpwc_long_words_free(table->long_words);
    mpwc_repeats_clear(&table->repeats);
    mpwc_buffer_clear(&table->copies);
    g_free(table);
}

static MpwcCountMode mode_of(const MpwcTable *table)
{
    return table->classes[0].flat.mode;
}

static size_t flat_bytes(const MpwcFlat *flat)
{
    return flat->capacity * (flat->width + sizeof(MpwcCounter));
}

static size_t table_bytes(const MpwcTable *table)
{
    size_t bytes = mpwc_long_words_bytes(table->long_words);
    for (size_t c = 0; c < MPWC_FLAT_CLASSES; c++)
        bytes += flat_bytes(&table->classes[c].flat);
    return bytes;
}

static size_t table_words(const MpwcTable *table)
{
    size_t words = mpwc_long_words_count(table->long_words);
    for (size_t c = 0; c < MPWC_FLAT_CLASSES; c++)
        words += table->classes[c].flat.used;
    return words;
}

static void resize(const MpwcTable *table, SizeClass *class, size_t capacity)
{
    SizeClass resized = {.flat = class->flat};
    resized.flat.capacity = capacity;
    mpwc_pages_reserve(&resized.pages, flat_bytes(&resized.flat));
    resized.flat.slots = resized.pages.data;
    if (class->flat.used > 0)
        table->kernel->flat_move(&class->flat, &resized.flat);
    mpwc_pages_clear(&class->pages);
    *class = resized;
}

/* Whatever the budget says, a batch must fit. */
static void make_room(const MpwcTable *table, SizeClass *class, size_t words)
{
    size_t needed = class->flat.used + words;
    if (needed + needed / 8 >= class->flat.capacity)
        resize(table, class, (size_t)2 << g_bit_storage(needed));
}

static bool may_take(const MpwcTable *table, size_t held, size_t more)
{
    size_t after = table_bytes(table) + more;
    /* While a flat table doubles, the old one is still there. */
    return held < table->allowance / FREE_GROWTH_SHARE ||
           (after <= table->allowance && after + more <= table->budget);
}

static void grow_or_fill_up(MpwcTable *table, SizeClass *class)
{
    const MpwcFlat *flat = &class->flat;
    size_t bytes = flat_bytes(flat);
    bool crowded = flat->used > flat->capacity / 2;
    bool sparse = class == table->classes && bytes < SPARSE_BYTES;
    if (flat->used <= flat->capacity / (sparse ? 8 : 2))
        return;
    if (may_take(table, bytes, bytes))
        resize(table, class, 2 * flat->capacity);
    else
        table->full |= crowded;
}

bool mpwc_table_add(MpwcTable *table, const MpwcBatch *words, GError **error)
{
    MpwcBatch rest = *words;
    table->balance += mode_of(table) == MPWC_COUNT_EACH ? words->n : 0;
    for (size_t i = 0; mode_of(table) == MPWC_COUNT_WEIGHTED && i < words->n; i++)
        table->balance += words->values[i];
    for (size_t c = 0; c < MPWC_FLAT_CLASSES && rest.n > 0; c++) {
        SizeClass *class = &table->classes[c];
        MpwcWordList *longer = &table->longer[c % 2];
        make_room(table, class, rest.n);
        table->kernel->flat_add(&class->flat, &rest, longer);
        if (class->flat.overflowed.size > 0)
            return mpwc_fail_overflow(class->flat.overflowed, error);
        grow_or_fill_up(table, class);
        rest = (MpwcBatch){words->text, longer->extents, longer->values, longer->n};
    }
    if (rest.n == 0)
        return true;
    bool added = mpwc_long_words_add(table->long_words, &rest, error);
    table->full |= !may_take(table, mpwc_long_words_bytes(table->long_words), 0);
    return added;
}

static MPWC_CHECKED bool add_waiting(MpwcTable *table, GError **error)
{
    MpwcWordList *waiting = &table->waiting;
    MpwcBatch batch = {table->copies.data, waiting->extents, waiting->values, waiting->n};
    waiting->n = table->copies.size = 0;
    return mpwc_table_add(table, &batch, error);
}

bool mpwc_table_add_records(MpwcTable *table, const MpwcRecord *records, size_t n, GError **error)
{
    MpwcWordList *waiting = &table->waiting;
    MpwcBuffer *copies = &table->copies;
    for (size_t i = 0; i < n; i++) {
        uint32_t start = (uint32_t)copies->size;
        mpwc_buffer_append_padded(copies, records[i].word);
        waiting->extents[waiting->n] = (MpwcExtent){start, (uint32_t)copies->size};
        waiting->values[waiting->n++] = records[i].count;
    }
    /* Small batches would leave the waits for memory exposed. */
    return (copies->size < MPWC_SCAN_BYTES && waiting->n + MPWC_RECORD_BATCH <= MPWC_BATCH_WORDS) ||
           add_waiting(table, error);
}

bool mpwc_table_is_full(const MpwcTable *table)
{
    return table->full;
}

static void drain_class(MpwcTable *table, size_t class)
{
    table->drained_class = class;
    table->drained_slots = 0;
    if (class < MPWC_FLAT_CLASSES) {
        const MpwcFlat *flat = &table->classes[class].flat;
        table->oversized = flat->used < flat->capacity / 8 && flat_bytes(flat) > SPARSE_BYTES;
    }
}

bool mpwc_table_start_drain(MpwcTable *table, GError **error)
{
    if (!add_waiting(table, error))
        return false;
    table->draining = true;
    table->may_widen =
        table->allowance < table->budget && table_bytes(table) > table->allowance / 8;
    drain_class(table, 0);
    return true;
}

bool mpwc_table_is_draining(const MpwcTable *table)
{
    return table->draining;
}

static size_t take_flat(MpwcTable *table, MpwcRecord *records, uint64_t *documents, size_t most)
{
    SizeClass *class = &table->classes[table->drained_class];
    MpwcFlat *flat = &class->flat;
    if (flat->used == 0) {
        /* The mix of sizes has changed: leave the memory to the other classes. */
        if (table->oversized)
            resize(table, class, flat->capacity / 2);
        drain_class(table, table->drained_class + 1);
        return 0;
    }
    size_t n = 0;
    /* At most half of the slots are in use, so it takes several looks to fill a batch. */
    while (n <= most / 2 && flat->used > 0) {
        const size_t from = table->drained_slots;
        const size_t slots = MIN(most / 2, flat->capacity - from);
        size_t found = table->kernel->flat_take(flat, from, slots, table->taken + n * flat->width,
                                                records + n, documents + n);
        for (size_t i = 0;
             table->may_widen && from % SAMPLE_STRIDE < MPWC_RECORD_BATCH && i < found; i++)
            mpwc_repeats_note(&table->repeats, records[n + i].word);
        table->drained_slots += slots;
        n += found;
    }
    return n;
}

static size_t take_long(MpwcTable *table, MpwcRecord *records, uint64_t *documents, size_t most)
{
    size_t n = mpwc_long_words_take(table->long_words, records, documents, most,
                                    table->may_widen ? &table->repeats : NULL);
    if (n > 0)
        return n;
    if (mpwc_repeats_prevail(&table->repeats))
        table->allowance = MIN(table->budget, 2 * table->allowance);
    table->full = table->draining = false;
    return 0;
}

size_t mpwc_table_take(MpwcTable *table, MpwcRecord *records, uint64_t *documents, size_t most)
{
    uint64_t unwanted[MPWC_RECORD_BATCH], total = 0;
    size_t n = (table->drained_class < MPWC_FLAT_CLASSES ? take_flat : take_long)(
        table, records, documents != NULL ? documents : unwanted, most);
    for (size_t i = 0; i < n; i++)
        total += records[i].count;
    table->drained_words += n;
    table->balance -= mode_of(table) != MPWC_COUNT_ONCE ? total : 0;
    return n;
}

bool mpwc_table_sample(MpwcTable *table, size_t wanted, MpwcRecordSink sink, GError **error)
{
    const size_t used = table_words(table);
    /* The hash is random, so the first slots of each class are as fair as any. */
    for (size_t c = 0; c < MPWC_FLAT_CLASSES && used > 0; c++) {
        MpwcFlat copy = table->classes[c].flat;
        const uint8_t *slots = copy.slots;
        const size_t slot_bytes = copy.width + sizeof(MpwcCounter);
        const size_t end = copy.capacity * MIN(wanted, used) / used;
        g_autofree uint8_t *copied = copy.slots = g_malloc(MPWC_RECORD_BATCH * slot_bytes);
        for (size_t from = 0; from < end; from += MPWC_RECORD_BATCH) {
            MpwcRecord records[MPWC_RECORD_BATCH];
            uint64_t documents[MPWC_RECORD_BATCH];
            size_t n = MIN(MPWC_RECORD_BATCH, end - from);
            memcpy(copied, slots + from * slot_bytes, n * slot_bytes);
            n = table->kernel->flat_take(&copy, 0, n, table->taken, records, documents);
            if (n > 0 && !sink.take(sink.self, records, n, error))
                return false;
        }
    }
    return mpwc_long_words_sample(table->long_words, used / wanted + 1, sink, error);
}

uint64_t mpwc_table_newcomers(const MpwcTable *table)
{
    return table->drained_words + table_words(table);
}

uint64_t mpwc_table_balance(const MpwcTable *table)
{
    return table->balance;
}
