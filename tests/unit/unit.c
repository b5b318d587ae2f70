#include "unit.h"

#include <CUnit/Basic.h>
#include <ftw.h>
#include <stdlib.h>

static GPtrArray *copies;
static char *scratch;

MpwcBytes padded(const void *data, size_t size)
{
    /* Not spaces or zeros, which would hide a read past the end. */
    uint8_t *copy = memset(g_malloc(size + MPWC_PADDING), 'P', size + MPWC_PADDING);
    g_ptr_array_add(copies, copy);
    return (MpwcBytes){size > 0 ? memcpy(copy, data, size) : copy, size};
}

MpwcBytes random_text(GRand *random, size_t size, const char *alphabet, size_t letters)
{
    g_autofree char *text = g_malloc(size + 1);
    for (size_t i = 0; i < size; i++)
        text[i] = alphabet[below(random, letters)];
    return padded(text, size);
}

MpwcBytes random_word(GRand *random)
{
    static const size_t stems[] = {0, 0, 0, 0, 5, 13, 45, 109, 237, 600};
    size_t stem = stems[below(random, G_N_ELEMENTS(stems))];
    MpwcBytes tail = random_text(random, 1 + below(random, 6), "\0a\xFF ", 4);
    g_autofree char *word = memset(g_malloc(stem + tail.size), 's', stem);
    memcpy(word + stem, tail.data, tail.size);
    return padded(word, stem + tail.size);
}

const char *scratch_directory(void)
{
    if (scratch == NULL)
        scratch = g_dir_make_tmp("mpwc-test-XXXXXX", NULL);
    return scratch;
}

const MpwcKernel *const *every_kernel(void)
{
    static const MpwcKernel *kernels[MPWC_KERNELS_MAX];
    mpwc_kernels(kernels);
    return kernels;
}

GArray *records_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(MpwcRecord));
}

void records_add(GArray *records, MpwcBytes word, uint64_t count)
{
    MpwcRecord record = {padded(word.data, word.size), count};
    g_array_append_val(records, record);
}

static bool take(void *self, const MpwcRecord *records, size_t n, G_GNUC_UNUSED GError **error)
{
    CU_ASSERT(n > 0 && n <= MPWC_RECORD_BATCH);
    for (size_t i = 0; i < n; i++)
        records_add(self, records[i].word, records[i].count);
    return true;
}

MpwcRecordSink records_sink(GArray *records)
{
    return (MpwcRecordSink){take, records};
}

static int by_word(gconstpointer a, gconstpointer b)
{
    return mpwc_bytes_compare(((const MpwcRecord *)a)->word, ((const MpwcRecord *)b)->word);
}

void records_sort_and_sum(GArray *records)
{
    g_array_sort(records, by_word);
    MpwcRecord *record = (MpwcRecord *)records->data;
    guint n = 0;
    for (guint i = 0; i < records->len; i++) {
        if (n > 0 && by_word(&record[n - 1], &record[i]) == 0)
            record[n - 1].count += record[i].count;
        else
            record[n++] = record[i];
    }
    g_array_set_size(records, n);
}

bool records_equal(const GArray *a, const GArray *b)
{
    const MpwcRecord *x = (MpwcRecord *)a->data, *y = (MpwcRecord *)b->data;
    bool equal = a->len == b->len;
    for (guint i = 0; equal && i < a->len; i++)
        equal = mpwc_bytes_equal(x[i].word, y[i].word) && x[i].count == y[i].count;
    return equal;
}

static void set_up(void)
{
    copies = g_ptr_array_new_with_free_func(g_free);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static void tear_down(void)
{
    g_ptr_array_unref(copies);
    if (scratch != NULL)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&scratch, g_free);
}

#define SUITE(name)                                                                                \
    {                                                                                              \
#name, NULL, NULL, set_up, tear_down, name##_tests                                         \
    }

int main(void)
{
    CU_SuiteInfo suites[] = {
        SUITE(base),   SUITE(cli),     SUITE(codec),   SUITE(comm),
        SUITE(count),  SUITE(input),   SUITE(job),     SUITE(json),
        SUITE(kernel), SUITE(output),  SUITE(pattern), SUITE(queue),
        SUITE(reduce), SUITE(shuffle), SUITE(words),   CU_SUITE_INFO_NULL,
    };
    if (CU_initialize_registry() != CUE_SUCCESS || CU_register_suites(suites) != CUE_SUCCESS)
        return EXIT_FAILURE;
    bool passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
