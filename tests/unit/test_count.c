#include "unit.h"

#include "count/documents.h"
#include "count/gate.h"
#include "count/label.h"
#include "count/repeats.h"

/* Adds n random words to the table, and to a plain list. */
static void add_random(MpwcTable *table, GRand *random, size_t n, bool weighted, GArray *list)
{
    g_auto(MpwcBuffer) text = {0};
    g_autofree MpwcExtent *extents = g_new(MpwcExtent, n);
    g_autofree uint64_t *values = g_new(uint64_t, n);
    for (size_t i = 0; i < n; i++) {
        MpwcBytes word = random_word(random);
        extents[i] = (MpwcExtent){(uint32_t)text.size, (uint32_t)(text.size + word.size)};
        values[i] = weighted ? (uint64_t)g_rand_int(random) + 1 : 1;
        mpwc_buffer_append(&text, word.data, word.size);
        records_add(list, word, values[i]);
    }
    CU_ASSERT(mpwc_table_add(table, &(MpwcBatch){text.data, extents, values, n}, NULL));
}

/* `documents` may be NULL. */
static bool drain(MpwcTable *table, MpwcDocuments *documents, GArray *drained, GError **error)
{
    if (!mpwc_table_start_drain(table, error))
        return false;
    while (mpwc_table_is_draining(table)) {
        MpwcRecord records[MPWC_RECORD_BATCH];
        size_t n = documents != NULL ? mpwc_documents_take(documents, table, records)
                                     : mpwc_table_take(table, records, NULL, MPWC_RECORD_BATCH);
        for (size_t i = 0; i < n; i++)
            records_add(drained, records[i].word, records[i].count);
    }
    CU_ASSERT_EQUAL(mpwc_table_balance(table), 0);
    return true;
}

static void check_table(const MpwcKernel *kernel, MpwcCountMode mode, size_t budget)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(MpwcTable) table = mpwc_table_new(kernel, mode, budget);
    g_autoptr(GArray) expected = records_new();
    g_autoptr(GArray) drained = records_new();
    size_t drains = 0;
    for (size_t batch = 0; batch < 30; batch++) {
        size_t n = batch == 9 ? MPWC_BATCH_WORDS : 1 + below(random, 1500);
        add_random(table, random, n, mode == MPWC_COUNT_WEIGHTED, expected);
        if (mpwc_table_is_full(table))
            drains += drain(table, NULL, drained, NULL);
    }
    g_autoptr(GArray) sample = records_new();
    CU_ASSERT(mpwc_table_sample(table, 200, records_sink(sample), NULL));
    CU_ASSERT(budget < MPWC_MIB || (sample->len > 100 && sample->len < 300));
    CU_ASSERT(drain(table, NULL, drained, NULL));
    records_sort_and_sum(expected);
    CU_ASSERT(budget < MPWC_MIB ? drains > 0 : drained->len == expected->len);
    records_sort_and_sum(drained);
    CU_ASSERT(records_equal(drained, expected));
}

static void every_kernel_counts_as_a_list_does(void)
{
    for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
        check_table(*kernel, MPWC_COUNT_EACH, 256 * MPWC_MIB);
        check_table(*kernel, MPWC_COUNT_EACH, 100 * MPWC_KIB);
        check_table(*kernel, MPWC_COUNT_WEIGHTED, 256 * MPWC_MIB);
    }
}

static void counts_have_64_bits_in_every_size_class(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t size = 10; size < 400; size *= 2) {
        g_autoptr(MpwcTable) table =
            mpwc_table_new(every_kernel()[0], MPWC_COUNT_WEIGHTED, MPWC_MIB);
        g_autoptr(GError) error = NULL;
        MpwcRecord half = {random_text(random, size, "x", 1), UINT64_MAX / 2};
        g_autoptr(GArray) drained = records_new();
        CU_ASSERT(mpwc_table_add_records(table, (MpwcRecord[]){half, half}, 2, &error));
        CU_ASSERT(drain(table, NULL, drained, &error));
        CU_ASSERT(drained->len == 1 &&
                  g_array_index(drained, MpwcRecord, 0).count == UINT64_MAX - 1);
        CU_ASSERT(!(mpwc_table_add_records(table, (MpwcRecord[]){half, half, half}, 3, &error) &&
                    drain(table, NULL, drained, &error)));
    }
}

static void a_shared_document_comes_out_tagged(void)
{
    g_autoptr(MpwcTable) table = mpwc_table_new(every_kernel()[0], MPWC_COUNT_ONCE, MPWC_MIB);
    g_autoptr(GArray) drained = records_new();
    g_autoptr(GArray) expected = records_new();
    MpwcDocuments documents = {0};
    const MpwcExtent extents[] = {{0, 1}, {0, 1}, {0, 1}, {0, 1}};
    const uint64_t far = (uint64_t)1 << 62, before[] = {1, 1, 2, far}, after[] = {far};
    CU_ASSERT(mpwc_documents_add(&documents, table,
                                 &(MpwcBatch){TEXT("a").data, extents, before, 4}, NULL));
    CU_ASSERT(drain(table, &documents, drained, NULL));
    CU_ASSERT(mpwc_documents_add(&documents, table, &(MpwcBatch){TEXT("a").data, extents, after, 1},
                                 NULL));
    CU_ASSERT(drain(table, &documents, drained, NULL));
    records_add(expected, TEXT("a"), 2);
    records_add(expected, TEXT("a"), MPWC_DOCUMENT_TAG | far);
    records_add(expected, TEXT("a"), MPWC_DOCUMENT_TAG | far);
    CU_ASSERT(records_equal(drained, expected));
    mpwc_documents_clear(&documents);
}

static void repeats_prevail_only_when_words_come_back(void)
{
    MpwcRepeats repeats = {0};
    const uint32_t firsts[] = {0, 1000, 1100, 1200};
    for (size_t drain = 0; drain < G_N_ELEMENTS(firsts); drain++) {
        for (uint32_t word = firsts[drain]; word < firsts[drain] + 1000; word++)
            mpwc_repeats_note(&repeats, (MpwcBytes){(const uint8_t *)&word, sizeof word});
        CU_ASSERT_EQUAL(mpwc_repeats_prevail(&repeats), drain == 3);
    }
    mpwc_repeats_clear(&repeats);
}

/* Counts the numbers below `cycle`, over and over, and returns the share of the last half of them
 * that the gate held. */
static double share_held(uint32_t cycle)
{
    enum {
        BATCH = 200,
        WORDS = 1000 * BATCH,
    };
    g_autoptr(MpwcTable) table = mpwc_table_new(every_kernel()[0], MPWC_COUNT_EACH, 64 * MPWC_MIB);
    MpwcGate *gate = mpwc_gate_new(table, 16 * MPWC_KIB);
    g_autoptr(GArray) counted = records_new();
    g_autoptr(GArray) expected = records_new();
    size_t held = 0;
    for (uint32_t first = 0; first < WORDS; first += BATCH) {
        char text[8 * BATCH + MPWC_PADDING] = {0};
        MpwcExtent extents[BATCH];
        const MpwcBatch words = {(const uint8_t *)text, extents, NULL, BATCH};
        for (uint32_t i = 0; i < BATCH; i++) {
            const int size = g_snprintf(text + 8 * i, 8, "%u", (first + i) % cycle);
            extents[i] = (MpwcExtent){8 * i, 8 * i + (uint32_t)size};
            records_add(expected, mpwc_batch_word(&words, i), 1);
        }
        const MpwcBatch admitted = mpwc_gate_admit(gate, &words);
        CU_ASSERT(mpwc_table_add(table, &admitted, NULL));
        held += first >= WORDS / 2 ? BATCH - admitted.n : 0;
        while (mpwc_gate_holds_words(gate)) {
            MpwcRecord records[MPWC_RECORD_BATCH];
            for (size_t i = 0, n = mpwc_gate_take(gate, records); i < n; i++)
                records_add(counted, records[i].word, records[i].count);
        }
    }
    mpwc_gate_free(gate);
    CU_ASSERT(drain(table, NULL, counted, NULL));
    records_sort_and_sum(counted);
    records_sort_and_sum(expected);
    CU_ASSERT(records_equal(counted, expected));
    return (double)held / WORDS * 2;
}

static void the_gate_holds_words_only_while_they_are_new(void)
{
    CU_ASSERT(share_held(UINT32_MAX) > 0.9);
    CU_ASSERT(share_held(5000) == 0);
    /* More than its filter remembers. */
    CU_ASSERT(share_held(25000) == 0);
}

static void labels_hold_any_number_and_no_line_end(void)
{
    for (unsigned bits = 0; bits <= 64; bits++) {
        for (uint64_t i = 0; i < 300; i++) {
            const uint64_t number = (bits < 64 ? (uint64_t)1 << bits : 0) - 150 + i;
            uint8_t label[sizeof(MpwcLane)] = {0};
            const size_t size = mpwc_label_write(number, label);
            MpwcBytes key = {label, size + 1};
            CU_ASSERT(size <= 10 && strcspn((const char *)label, "\r\n") == size);
            CU_ASSERT(mpwc_label_take(&key) == number && key.size == 1);
        }
    }
}

CU_TestInfo count_tests[] = {
    TEST(labels_hold_any_number_and_no_line_end),
    TEST(every_kernel_counts_as_a_list_does),
    TEST(counts_have_64_bits_in_every_size_class),
    TEST(a_shared_document_comes_out_tagged),
    TEST(repeats_prevail_only_when_words_come_back),
    TEST(the_gate_holds_words_only_while_they_are_new),
    CU_TEST_INFO_NULL,
};
