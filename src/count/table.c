#include "count/table.h"

#include "base/emitter.h"
#include "base/pages.h"
#include "count/long_words.h"
#include "count/repeats.h"

#include <sys/random.h>

/* The size at which the table is first drained, however large its budget: room for a million
 * short words. It doubles whenever most of a drain was drained before. Words that do not come back
 * are cheaper to sort than to keep in a table that is far larger than the caches. */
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
    for (size_t c = 0; c < MPWC_FLAT_CLASSES && rest.n > 0; c++) {
        SizeClass *class = &table->classes[c];
        MpwcWordList *longer = &table->longer[c % 2];
        make_room(table, class, rest.n);
        table->kernel->flat_add(&class->flat, &rest, longer);
        if (class->flat.overflowed.size > 0)
            return mpwc_fail_overflow(class->flat.overflowed, error);
        grow_or_fill_up(table, class);
        rest = (MpwcBatch){words->text, longer->spans, longer->values, longer->n};
    }
    if (rest.n == 0)
        return true;
    bool added = mpwc_long_words_add(table->long_words, &rest, error);
    table->full |= !may_take(table, mpwc_long_words_bytes(table->long_words), 0);
    return added;
}

static bool add_waiting(MpwcTable *table, GError **error)
{
    MpwcWordList *waiting = &table->waiting;
    MpwcBatch batch = {table->copies.data, waiting->spans, waiting->values, waiting->n};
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
        waiting->spans[waiting->n] = (MpwcSpan){start, (uint32_t)copies->size};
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

/* Hands on drained words, with the open document's share of their counts set apart. */
static bool hand_on(const MpwcRecord *records, const uint64_t *documents, size_t n,
                    uint64_t open_document, MpwcEmitter *out, GError **error)
{
    if (open_document == 0)
        return n == 0 || out->sink.take(out->sink.self, records, n, error);
    for (size_t i = 0; i < n; i++) {
        bool open = documents[i] == open_document;
        uint64_t closed = records[i].count - open;
        if ((closed > 0 && !mpwc_emit(out, records[i].word, closed, error)) ||
            (open && !mpwc_emit(out, records[i].word, MPWC_DOCUMENT_TAG | open_document, error)))
            return false;
    }
    return mpwc_emitter_flush(out, error);
}

bool mpwc_table_drain(MpwcTable *table, uint64_t open_document, MpwcRecordSink sink, GError **error)
{
    if (!add_waiting(table, error))
        return false;
    MpwcEmitter out;
    mpwc_emitter_init(&out, sink);
    MpwcRecord records[MPWC_RECORD_BATCH];
    uint64_t documents[MPWC_RECORD_BATCH];
    uint8_t text[MPWC_RECORD_BATCH * MPWC_FLAT_WIDEST + MPWC_PADDING];
    bool may_widen = table->allowance < table->budget && table_bytes(table) > table->allowance / 8;

    for (size_t c = 0; c < MPWC_FLAT_CLASSES; c++) {
        SizeClass *class = &table->classes[c];
        MpwcFlat *flat = &class->flat;
        bool oversized = flat->used < flat->capacity / 8 && flat_bytes(flat) > SPARSE_BYTES;
        for (size_t from = 0; flat->used > 0; from += MPWC_RECORD_BATCH) {
            size_t n =
                table->kernel->flat_take(flat, from, MIN(MPWC_RECORD_BATCH, flat->capacity - from),
                                         text, records, documents);
            for (size_t i = 0; may_widen && from % SAMPLE_STRIDE == 0 && i < n; i++)
                mpwc_repeats_note(&table->repeats, records[i].word);
            if (!hand_on(records, documents, n, open_document, &out, error))
                return false;
        }
        /* The mix of sizes has changed: leave the memory to the other classes. */
        if (oversized)
            resize(table, class, flat->capacity / 2);
    }

    for (size_t n; (n = mpwc_long_words_take(table->long_words, records, documents,
                                             may_widen ? &table->repeats : NULL)) > 0;) {
        if (!hand_on(records, documents, n, open_document, &out, error))
            return false;
    }

    if (mpwc_repeats_prevail(&table->repeats))
        table->allowance = MIN(table->budget, 2 * table->allowance);
    table->full = false;
    return true;
}
