/* What the unit tests share. Each test_*.c file is one suite, for the part of src/ so named. */
#pragma once

#include "base/buffer.h"
#include "kernel/kernel.h"

#include <CUnit/CUnit.h>

#define TEST(function)                                                                             \
    {                                                                                              \
#function, function                                                                        \
    }

extern CU_TestInfo base_tests[], cli_tests[], codec_tests[], comm_tests[], count_tests[],
    input_tests[], job_tests[], json_tests[], kernel_tests[], output_tests[], pattern_tests[],
    queue_tests[], reduce_tests[], shuffle_tests[], words_tests[];

/* A padded copy that lasts until the end of the test. */
MpwcBytes padded(const void *data, size_t size);
#define TEXT(literal) padded(literal, sizeof(literal) - 1)

/* Bytes drawn from the first `letters` of `alphabet`; lasts as padded() does. */
MpwcBytes random_text(GRand *random, size_t size, const char *alphabet, size_t letters);

/* A word of any size class, from few enough that many repeat. */
MpwcBytes random_word(GRand *random);

static inline size_t below(GRand *random, size_t limit)
{
    return (size_t)g_rand_int_range(random, 0, (gint32)limit);
}

/* A new directory, removed with its content at the end of the test. */
const char *scratch_directory(void);

/* Each kernel that this CPU runs, then NULL. */
const MpwcKernel *const *every_kernel(void);

/* A list of records, of type MpwcRecord, with the plainest ways to sort and sum. */
GArray *records_new(void);
MpwcRecordSink records_sink(GArray *records);
void records_add(GArray *records, MpwcBytes word, uint64_t count);
void records_sort_and_sum(GArray *records);
bool records_equal(const GArray *a, const GArray *b);
