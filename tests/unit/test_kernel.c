#include "unit.h"

#include "base/pages.h"

static void check_scan(const MpwcKernel *kernel, MpwcBytes text, const MpwcCharSet *set, size_t cut)
{
    uint32_t edges[MPWC_SCAN_EDGES];
    size_t n = kernel->scan(text.data, 0, cut, set, edges, 0), expected = 0;
    n = kernel->scan(text.data, cut, text.size, set, edges, n);
    for (size_t at = 0; at < text.size; at++) {
        if (set->has[text.data[at]] != (at == 0 || set->has[text.data[at - 1]]))
            CU_ASSERT_FATAL(expected < n && edges[expected++] == at);
    }
    CU_ASSERT_EQUAL(n, expected);
}

static void scan_finds_every_edge(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const MpwcCharSet set = mpwc_char_set(MPWC_WHITESPACE);
    for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
        for (size_t size = 0; size < 400; size++) {
            MpwcBytes text = random_text(random, size, " a\0\xA0\x89\n\v", 2 + size % 6);
            check_scan(*kernel, text, &set, below(random, size + 1));
        }
        g_autofree char *dense = g_malloc(MPWC_SCAN_BYTES);
        for (size_t i = 0; i < MPWC_SCAN_BYTES; i++)
            dense[i] = "a "[i % 2];
        check_scan(*kernel, padded(dense, MPWC_SCAN_BYTES), &set, 0);
    }
}

static void any_ascii_byte_can_delimit(void)
{
    uint8_t bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)i;
    for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
        for (uint8_t c = 0; c < 0x80; c++) {
            MpwcCharSet set = {0};
            mpwc_char_set_add(&set, c);
            check_scan(*kernel, padded(bytes, sizeof bytes), &set, 0);
        }
    }
}

static void lines_are_counted_and_numbered(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
        for (uint32_t size = 1; size < 300; size++) {
            MpwcBytes text = random_text(random, size, "a\r\n", 3);
            MpwcExtent extents[300];
            uint64_t numbers[300], expected[300], ends = 0, lines = 0;
            for (uint32_t at = 0; at < size; at++) {
                uint8_t c = text.data[at], before = at > 0 ? text.data[at - 1] : '\r';
                lines += c == '\r' || (c == '\n' && before != '\r');
                ends += c != 'a';
                extents[at] = (MpwcExtent){at, at + 1};
                expected[at] = 5 + ends;
            }
            MpwcBatch words = {text.data, extents, NULL, size};
            CU_ASSERT_EQUAL((*kernel)->count_lines(text, '\r'), lines);
            CU_ASSERT_EQUAL((*kernel)->number_lines(&words, 0, size, 5, numbers), 5 + ends);
            CU_ASSERT_EQUAL(memcmp(numbers, expected, size * sizeof *numbers), 0);
        }
    }
}

static void the_hash_is_hadoops(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const MpwcRecord measured[] = {{TEXT("a"), 128},
                                   {TEXT("Hello"), 98238801},
                                   {TEXT("\u00E9"), 2147482631},
                                   {TEXT("\u4E2D"), 568}};
    for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
        uint32_t hashes[G_N_ELEMENTS(measured)];
        (*kernel)->hadoop_hash(measured, G_N_ELEMENTS(measured), hashes);
        for (size_t i = 0; i < G_N_ELEMENTS(measured); i++)
            CU_ASSERT_EQUAL(hashes[i], measured[i].count);
        for (size_t size = 1; size < 200; size++) {
            MpwcRecord record = {random_text(random, size, "az\x80\xFF", 4), 1};
            uint32_t expected = 1;
            for (size_t i = 0; i < size; i++)
                expected = 31 * expected + record.word.data[i] - 256U * (record.word.data[i] > 127);
            (*kernel)->hadoop_hash(&record, 1, hashes);
            CU_ASSERT_EQUAL(hashes[0], expected % 0x80000000U);
        }
    }
}

/* The longest run of full slots, once 2^16 keys that differ in four bytes fill half a table. */
static size_t longest_run(const MpwcKernel *kernel, GRand *random, size_t first, size_t stride)
{
    enum {
        WIDTH = 16,
        SLOT = 32,
        BATCH = 4096
    };
    g_auto(MpwcBuffer) text = {0};
    MpwcPages pages = {0};
    MpwcFlat table = {.capacity = 1 << 17, .width = WIDTH};
    mpwc_pages_reserve(&pages, table.capacity * SLOT);
    table.slots = pages.data;
    for (size_t i = 0; i < sizeof table.seed; i++)
        ((uint8_t *)table.seed)[i] = (uint8_t)g_rand_int(random);
    g_autofree MpwcWordList *lists = g_new(MpwcWordList, 2);
    for (size_t number = 0; number < 1 << 16; text.size = 0) {
        for (uint32_t i = 0; i < BATCH; i++, number++) {
            uint8_t word[WIDTH];
            memset(word, '0', WIDTH);
            for (size_t digit = 0; digit < 4; digit++)
                word[first + digit * stride] += (uint8_t)(number >> 4 * digit & 15);
            mpwc_buffer_append(&text, word, WIDTH);
            lists->extents[i] = (MpwcExtent){i * WIDTH, (i + 1) * WIDTH};
        }
        kernel->flat_add(&table, &(MpwcBatch){text.data, lists->extents, NULL, BATCH}, lists + 1);
    }
    CU_ASSERT_EQUAL(table.used, 1 << 16);
    size_t longest = 0;
    for (size_t slot = 0, run = 0; slot < table.capacity; slot++) {
        run = table.slots[slot * SLOT] != 0 ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    mpwc_pages_clear(&pages);
    return longest;
}

/* With a random hash, a run of 120 would be met in fewer than one table in a million. */
static void keys_in_a_pattern_are_scattered(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
        for (size_t stride = 1; stride <= 5; stride++) {
            for (size_t first = 0; first + 3 * stride < 16; first++)
                CU_ASSERT(longest_run(*kernel, random, first, stride) < 120);
        }
    }
}

CU_TestInfo kernel_tests[] = {
    TEST(scan_finds_every_edge),           TEST(any_ascii_byte_can_delimit),
    TEST(lines_are_counted_and_numbered),  TEST(the_hash_is_hadoops),
    TEST(keys_in_a_pattern_are_scattered), CU_TEST_INFO_NULL,
};
