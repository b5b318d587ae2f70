#include "unit.h"

#include "base/io.h"
#include "reduce/histogram.h"
#include "reduce/ranges.h"

static int by_major(gconstpointer a, gconstpointer b, gpointer order)
{
    uint64_t x, y;
    mpwc_order_majors(order, a, 1, &x);
    mpwc_order_majors(order, b, 1, &y);
    return (x > y) - (x < y);
}

static MpwcSorter *fill_sorter(const MpwcSorterConfig *config, const GArray *records)
{
    MpwcSorter *sorter = mpwc_sorter_new(config);
    MpwcRecordSink in = mpwc_sorter_inbox(sorter).sink;
    for (guint i = 0; i < records->len; i++)
        CU_ASSERT_FATAL(in.take(in.self, &g_array_index(records, MpwcRecord, i), 1, NULL));
    return sorter;
}

static void check_sorter(MpwcOrderKind kind, size_t n, size_t budget)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)n);
    g_autoptr(GArray) records = records_new();
    for (size_t i = 0; i < n; i++)
        records_add(records,
                    i % 9 > 0 && n > 80000 ? random_text(random, 9, "abcdefgh", 8)
                                           : random_word(random),
                    1 + below(random, i % 50 > 0 ? 300 : 200000));
    if (kind == MPWC_BY_COUNT)
        records_sort_and_sum(records);
    MpwcSorterConfig config = {
        {kind, n % 2 ? 100000 : 7, every_kernel()[0]}, false, budget, scratch_directory()};
    g_autoptr(MpwcSorter) sorter = fill_sorter(&config, records);
    records_sort_and_sum(records);
    g_array_sort_with_data(records, by_major, &config.order); /* stable */

    for (int pass = 0; pass < 2; pass++) {
        g_autoptr(GArray) read = records_new();
        CU_ASSERT(mpwc_sorter_read(sorter, records_sink(read), NULL));
        CU_ASSERT(records_equal(read, records));
    }
    g_autoptr(GPtrArray) visible = mpwc_directory_names(scratch_directory());
    CU_ASSERT_EQUAL(visible->len, 0);
    CU_ASSERT_EQUAL(mpwc_sorter_spilled_bytes(sorter) > 0, budget < MPWC_MIB);
}

static void every_order_at_every_budget(void)
{
    for (MpwcOrderKind kind = MPWC_BY_WORD; kind <= MPWC_BY_HASH; kind++) {
        for (size_t n = 0; n < 200000; n = n * 4 + 1)
            check_sorter(kind, n, 256 * MPWC_MIB);
        check_sorter(kind, 90000, 256 * MPWC_MIB);
        check_sorter(kind, 5000, 10 * MPWC_KIB); /* several levels of merging */
    }
}

static void a_tag_counts_once_across_spills(void)
{
    g_autoptr(GArray) records = records_new();
    for (uint64_t i = 0; i < 100; i++)
        records_add(records, TEXT("a"), i % 2 == 0 ? 10 : MPWC_DOCUMENT_TAG | (i % 3 + 1));
    MpwcSorterConfig config = {
        {MPWC_BY_WORD, 1, every_kernel()[0]}, true, 200, scratch_directory()};
    g_autoptr(MpwcSorter) sorter = fill_sorter(&config, records);
    g_autoptr(GArray) read = records_new();
    CU_ASSERT(mpwc_sorter_read(sorter, records_sink(read), NULL));
    CU_ASSERT(read->len == 1 && g_array_index(read, MpwcRecord, 0).count == 503);
}

static void the_floor_never_cuts_into_the_top(void)
{
    for (uint64_t count = 1; count < UINT64_MAX / 2; count += count / 7 + 1) {
        g_autofree MpwcHistogram *histogram = g_new0(MpwcHistogram, 1);
        MpwcRecordSink sink = mpwc_histogram_sink(histogram);
        sink.take(sink.self, (MpwcRecord[]){{.count = UINT64_MAX}, {.count = count}}, 2, NULL);
        uint64_t floor = mpwc_histogram_floor(histogram, 2);
        CU_ASSERT(floor <= count && count - floor <= count / 64);
        CU_ASSERT_EQUAL(mpwc_histogram_floor(histogram, 3), 1);
    }
}

static void ranges_are_in_order_and_even(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GArray) records = records_new();
    for (size_t i = 0; i < 1000; i++)
        records_add(records, random_text(random, 30, "ab", 2), 1);
    records_sort_and_sum(records);
    const MpwcRecord *record = (MpwcRecord *)records->data;
    const MpwcOrder order = {.kind = MPWC_BY_COUNT};
    for (uint32_t ranks = 1; ranks < 12; ranks++) {
        g_auto(MpwcBuffer) sample = {0};
        g_auto(MpwcBuffer) cuts = {0};
        mpwc_ranges_sample(&sample, record, records->len);
        mpwc_ranges_choose(&order, (MpwcGrouping){ranks, ranks, ranks}, mpwc_buffer_bytes(&sample),
                           &cuts);
        g_autoptr(MpwcRanges) ranges = mpwc_ranges_new(&order, mpwc_buffer_bytes(&cuts));
        MpwcRouter router = mpwc_ranges_router(ranges);
        for (uint32_t i = 0, rank; i + 1 < records->len; i++) {
            router.route(router.self, &record[i], 1, &rank);
            CU_ASSERT(rank >= i * ranks / records->len && rank <= (i + 1) * ranks / records->len);
        }
    }
}

static void groups_cover_all_ranks_and_parts(void)
{
    for (uint32_t ranks = 1; ranks < 20; ranks++) {
        for (uint32_t parts = 1; parts < 20; parts++) {
            MpwcGroup last = {0};
            for (uint32_t rank = 0; rank < ranks; rank = last.end_rank) {
                MpwcGroup group =
                    mpwc_group_of((MpwcGrouping){ranks, parts, MIN(ranks, parts)}, rank);
                CU_ASSERT_FATAL(group.first_rank == rank && group.end_rank > rank);
                CU_ASSERT(group.first_part == last.end_part && group.end_part > group.first_part);
                last = group;
            }
            CU_ASSERT(last.end_rank == ranks && last.end_part == parts);
        }
    }
}

CU_TestInfo reduce_tests[] = {
    TEST(every_order_at_every_budget),       TEST(a_tag_counts_once_across_spills),
    TEST(the_floor_never_cuts_into_the_top), TEST(ranges_are_in_order_and_even),
    TEST(groups_cover_all_ranks_and_parts),  CU_TEST_INFO_NULL,
};
