#include "unit.h"

#include "base/io.h"
#include "reduce/histogram.h"
#include "reduce/sorter.h"

#include <unistd.h>

static int by_major(gconstpointer a, gconstpointer b, gpointer order)
{
    uint64_t x, y;
    mpwc_order_majors(order, a, 1, &x);
    mpwc_order_majors(order, b, 1, &y);
    return (x > y) - (x < y);
}

static void spill(MpwcSorter *sorter)
{
    for (bool done = false; !done;)
        CU_ASSERT_FATAL(mpwc_sorter_spill(sorter, &done, NULL));
    CU_ASSERT_EQUAL(mpwc_sorter_fullness(sorter), 0);
}

static MpwcSorter *fill_sorter(const MpwcSorterConfig *config, const GArray *records)
{
    MpwcSorter *sorter = mpwc_sorter_new(config);
    for (size_t i = 0, n = 0; i < records->len; i += n) {
        n = MIN((n * 5 + 1) % MPWC_RECORD_BATCH + 1, records->len - i);
        mpwc_sorter_add(sorter, &g_array_index(records, MpwcRecord, i), n);
        if (mpwc_sorter_fullness(sorter) >= 1)
            spill(sorter);
    }
    return sorter;
}

/* Takes up to `steps` steps of a pass, and appends what they give. */
static bool read_pass(MpwcSorter *sorter, bool last, size_t steps, GArray *to, GError **error)
{
    mpwc_sorter_rewind(sorter, last);
    for (bool done = false; !done && steps > 0; steps--) {
        MpwcRecord records[MPWC_RECORD_BATCH];
        size_t n;
        if (!mpwc_sorter_next(sorter, records, &n, &done, error))
            return false;
        CU_ASSERT(!done || n == 0);
        for (size_t i = 0; i < n; i++)
            records_add(to, records[i].word, records[i].count);
    }
    return true;
}

/* Leaves the records as the sorter should give them. Returns whether it spilled. */
static bool check_sorter(const MpwcSorterConfig *config, GArray *records)
{
    if (config->order.kind == MPWC_BY_COUNT && !config->presorted)
        records_sort_and_sum(records);
    g_autoptr(MpwcSorter) sorter = fill_sorter(config, records);
    records_sort_and_sum(records);
    g_array_sort_with_data(records, by_major, (gpointer)&config->order); /* stable */
    CU_ASSERT(mpwc_sorter_records(sorter) >= records->len);

    const size_t steps[] = {1, 3, SIZE_MAX, SIZE_MAX};
    for (size_t pass = 0; pass < G_N_ELEMENTS(steps); pass++) {
        g_autoptr(GArray) read = records_new();
        CU_ASSERT(read_pass(sorter, pass + 1 == G_N_ELEMENTS(steps), steps[pass], read, NULL));
        CU_ASSERT(steps[pass] < SIZE_MAX || records_equal(read, records));
    }
    g_autoptr(GPtrArray) visible = mpwc_directory_names(config->temp_dir);
    CU_ASSERT_EQUAL(visible->len, 0);
    return mpwc_sorter_spilled_bytes(sorter) > 0;
}

static MpwcSorterConfig config_for(MpwcOrderKind kind, size_t budget)
{
    return (MpwcSorterConfig){{kind, 7, every_kernel()[0]}, .budget = budget, scratch_directory()};
}

static GArray *random_records(size_t n)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)n);
    GArray *records = records_new();
    for (size_t i = 0; i < n; i++)
        records_add(records,
                    i % 9 > 0 && n > 50000 ? random_text(random, 9, "abcdefgh", 8)
                                           : random_word(random),
                    1 + below(random, i % 50 > 0 ? 300 : 200000));
    return records;
}

static void every_order_at_every_budget(void)
{
    const size_t sizes[] = {0, 1, 2, 5, 85, 1365, 5000, 21845, 90000};
    for (MpwcOrderKind kind = MPWC_BY_WORD; kind <= MPWC_BY_HASH; kind++) {
        for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
            bool tight = sizes[i] == 5000; /* for several levels of merging */
            MpwcSorterConfig config = config_for(kind, tight ? 10 * MPWC_KIB : 256 * MPWC_MIB);
            config.order.parts = (uint32_t[]){1, 256, 257, 100000}[i % 4];
            g_autoptr(GArray) records = random_records(sizes[i]);
            CU_ASSERT_EQUAL(check_sorter(&config, records), tight);
        }
    }
}

static void words_in_order_are_put_in_count_order(void)
{
    for (size_t budget = 3 * MPWC_MIB; budget < 256 * MPWC_MIB; budget *= 16) {
        g_autoptr(GArray) records = random_records(60000);
        records_sort_and_sum(records);
        MpwcSorterConfig config = config_for(MPWC_BY_COUNT, budget);
        config.presorted = true;
        CU_ASSERT_EQUAL(check_sorter(&config, records), budget == 3 * MPWC_MIB);
    }
}

static void a_sorter_outlives_its_donor(void)
{
    g_autoptr(GArray) records = random_records(60000);
    MpwcSorterConfig config = config_for(MPWC_BY_HASH, 256 * MPWC_MIB);
    MpwcSorter *first = config.donor = fill_sorter(&config, records);
    config.order.kind = MPWC_BY_WORD;
    config.budget = 2 * MPWC_MIB;
    g_autoptr(MpwcSorter) second = mpwc_sorter_new(&config);
    mpwc_sorter_rewind(first, true);
    for (bool done = false; !done;) {
        MpwcRecord batch[MPWC_RECORD_BATCH];
        size_t n;
        CU_ASSERT_FATAL(mpwc_sorter_next(first, batch, &n, &done, NULL));
        mpwc_sorter_add(second, batch, n);
        if (mpwc_sorter_fullness(second) >= 1)
            spill(second);
    }
    mpwc_sorter_free(first);
    g_autoptr(GArray) read = records_new();
    records_sort_and_sum(records);
    CU_ASSERT(read_pass(second, true, SIZE_MAX, read, NULL) && records_equal(read, records));
}

enum {
    RISING,
    FALLING,
    LONG_STEM,
    TWO_STEMS,
    FEW_WORDS,
    NULS,
    HIGH_BYTES,
    SOME_HUGE,
    SHAPES
};

static MpwcBytes word_of_shape(GRand *random, int shape, size_t i)
{
    char word[9000];
    size_t stem = 0;
    switch (shape) {
    case RISING:
    case FALLING:
        return padded(word, (size_t)sprintf(word, "%07zu", shape == RISING ? i : 1000000 - i));
    case FEW_WORDS:
        return random_text(random, 1 + i % 2, "ab", 1 + i % 3 / 2);
    case NULS:
    case HIGH_BYTES:
        return random_text(random, 1 + below(random, 40), shape == NULS ? "\0\1" : "\xFF\xFE",
                           1 + i % 2);
    case LONG_STEM: /* but late words leave it early, on either side */
        stem = i < 70000 || i % 3 > 0 ? 100 : below(random, 100);
        break;
    case TWO_STEMS:
        stem = 40;
        break;
    default:
        stem = i % 200 == 0 ? 8000 + below(random, 300) : 0;
    }
    memset(word, shape == TWO_STEMS ? "ms"[i % 2] : 'm', stem);
    MpwcBytes ending = random_text(random, 1 + below(random, 5), "ahmtz", 5);
    memcpy(word + stem, ending.data, ending.size);
    return padded(word, stem + ending.size);
}

static void awkward_words_are_sorted_by_every_kernel(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int shape = 0; shape < SHAPES; shape++) {
        g_autoptr(GArray) records = records_new();
        for (size_t i = 0; i < 100000; i++)
            records_add(records, word_of_shape(random, shape, i), 1 + i % 300);
        g_autoptr(GArray) expected = g_array_copy(records);
        records_sort_and_sum(expected);
        MpwcSorterConfig config = config_for(MPWC_BY_WORD, 256 * MPWC_MIB);
        for (const MpwcKernel *const *kernel = every_kernel(); *kernel != NULL; kernel++) {
            config.order.kernel = *kernel;
            g_autoptr(MpwcSorter) sorter = fill_sorter(&config, records);
            g_autoptr(GArray) read = records_new();
            CU_ASSERT(read_pass(sorter, true, SIZE_MAX, read, NULL) &&
                      records_equal(read, expected));
        }
    }
}

static void a_tag_counts_once_and_its_repeats_are_told(void)
{
    enum {
        WORDS = 40,
        TAGS = 6,
        RECORDS = 5000
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GArray) records = records_new(), expected = records_new();
    bool seen[WORDS][TAGS] = {0};
    uint64_t repeats = 0;
    for (size_t i = 0; i < RECORDS; i++) {
        size_t w = below(random, below(random, WORDS) + 1), tag = below(random, TAGS);
        MpwcBytes word = padded(&(char){(char)('A' + w)}, 1);
        records_add(records, word, tag == 0 ? 10 : MPWC_DOCUMENT_TAG | (tag - 1));
        if (tag == 0 || !seen[w][tag])
            records_add(expected, word, tag == 0 ? 10 : 1);
        else
            repeats++;
        seen[w][tag] = true;
    }
    records_sort_and_sum(expected);
    for (size_t budget = 200; budget < 100 * MPWC_MIB; budget *= 300) {
        MpwcSorterConfig config = config_for(MPWC_BY_WORD, budget);
        config.tagged = true;
        g_autoptr(MpwcSorter) sorter = fill_sorter(&config, records);
        for (int last = 0; last < 2; last++) {
            g_autoptr(GArray) read = records_new();
            CU_ASSERT(read_pass(sorter, last, SIZE_MAX, read, NULL) &&
                      records_equal(read, expected));
            CU_ASSERT_EQUAL(mpwc_sorter_repeated_tags(sorter), repeats);
        }
    }
}

static void a_total_past_64_bits_fails_and_names_its_word(void)
{
    g_autoptr(GArray) records = records_new(), read = records_new();
    records_add(records, TEXT("many"), UINT64_MAX);
    records_add(records, TEXT("many"), 1);
    MpwcSorterConfig config = config_for(MPWC_BY_HASH, MPWC_MIB);
    g_autoptr(MpwcSorter) sorter = fill_sorter(&config, records);
    g_autoptr(GError) error = NULL;
    CU_ASSERT_FATAL(!read_pass(sorter, true, SIZE_MAX, read, &error));
    CU_ASSERT_PTR_NOT_NULL(strstr(error->message, "'many' overflows"));
}

static void a_spill_that_lost_records_is_an_error(void)
{
    enum {
        RECORD = MPWC_HEADER_SHORT + 4,
        ALL = 3 * RECORD
    };
    enum {
        CUT,
        ZEROED,
        JOINED,
        DAMAGES
    };
    for (int damage = CUT; damage < DAMAGES; damage++) {
        const MpwcRecord records[] = {{TEXT("aaaa"), 1}, {TEXT("bbbb"), 1}, {TEXT("cccc"), 1}};
        MpwcSorterConfig config = config_for(MPWC_BY_WORD, MPWC_MIB);
        g_autoptr(MpwcSorter) sorter = mpwc_sorter_new(&config);
        mpwc_sorter_add(sorter, records, G_N_ELEMENTS(records));
        int fd = dup(STDERR_FILENO); /* the lowest free number, which the run is about to get */
        close(fd);
        spill(sorter);
        CU_ASSERT_FATAL(lseek(fd, 0, SEEK_END) == ALL);
        if (damage == JOINED) {
            CU_ASSERT(pwrite(fd, &(uint8_t){RECORD + 4}, 1, 0) == 1);
        } else {
            CU_ASSERT(ftruncate(fd, RECORD) == 0 && (damage == CUT || ftruncate(fd, ALL) == 0));
        }
        g_autoptr(GArray) read = records_new();
        g_autoptr(GError) error = NULL;
        CU_ASSERT_FATAL(!read_pass(sorter, true, SIZE_MAX, read, &error));
        CU_ASSERT_PTR_NOT_NULL(strstr(error->message, "came back damaged"));
    }
}

static void a_part_is_the_hash_modulo_the_parts(void)
{
    g_autoptr(GArray) records = random_records(MPWC_RECORD_BATCH);
    uint32_t hashes[MPWC_RECORD_BATCH], parts[MPWC_RECORD_BATCH];
    every_kernel()[0]->hadoop_hash((MpwcRecord *)records->data, records->len, hashes);
    for (uint32_t n = 1; n < INT32_MAX / 2; n += n / 9 + 1) {
        mpwc_partition(every_kernel()[0], n, (MpwcRecord *)records->data, records->len, parts);
        for (size_t i = 0; i < records->len; i++)
            CU_ASSERT_EQUAL(parts[i], hashes[i] % n);
    }
}

static void the_floor_never_cuts_into_the_top(void)
{
    for (uint64_t count = 1; count < UINT64_MAX / 2; count += count / 7 + 1) {
        g_autofree MpwcHistogram *histogram = g_new0(MpwcHistogram, 1);
        MpwcRecordSink sink = mpwc_histogram_sink(histogram);
        CU_ASSERT(
            sink.take(sink.self, (MpwcRecord[]){{.count = UINT64_MAX}, {.count = count}}, 2, NULL));
        uint64_t floor = mpwc_histogram_floor(histogram, 2);
        CU_ASSERT(floor <= count && count - floor <= count / 64);
        CU_ASSERT_EQUAL(mpwc_histogram_floor(histogram, 3), 1);
    }
}

CU_TestInfo reduce_tests[] = {
    TEST(every_order_at_every_budget),
    TEST(words_in_order_are_put_in_count_order),
    TEST(a_sorter_outlives_its_donor),
    TEST(awkward_words_are_sorted_by_every_kernel),
    TEST(a_tag_counts_once_and_its_repeats_are_told),
    TEST(a_total_past_64_bits_fails_and_names_its_word),
    TEST(a_spill_that_lost_records_is_an_error),
    TEST(a_part_is_the_hash_modulo_the_parts),

    TEST(the_floor_never_cuts_into_the_top),
    CU_TEST_INFO_NULL,
};
