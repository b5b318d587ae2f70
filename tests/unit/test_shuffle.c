#include "unit.h"

#include "shuffle/partition.h"

static void a_word_goes_to_the_owner_of_its_part(void)
{
    /* Hadoop's hashes of these are 128, 98238801 and 2147482631. */
    const MpwcRecord words[] = {{TEXT("a"), 1}, {TEXT("Hello"), 1}, {TEXT("\u00E9"), 1}};
    MpwcPartitioner partitioner = {every_kernel()[0], .parts = 10, .ranks = 3};
    uint32_t ranks[3];
    mpwc_route_by_part(&partitioner).route(&partitioner, words, 3, ranks);
    CU_ASSERT(ranks[0] == 8 % 3 && ranks[1] == 1 && ranks[2] == 1);
}

static void words_that_collide_for_hadoop_still_spread_evenly(void)
{
    MpwcPartitioner partitioner = {every_kernel()[0], .parts = 1, .ranks = 5};
    size_t got[5] = {0};
    for (uint32_t bits = 0, rank; bits < 4096; bits++) {
        char word[24];
        for (size_t i = 0; i < sizeof word; i++)
            word[i] = (bits >> i / 2 & 1 ? "Aa" : "BB")[i % 2];
        mpwc_route_evenly(&partitioner)
            .route(&partitioner, &(MpwcRecord){padded(word, sizeof word), 1}, 1, &rank);
        got[rank]++;
    }
    for (size_t rank = 0; rank < 5; rank++)
        CU_ASSERT(got[rank] > 700 && got[rank] < 950);
}

CU_TestInfo shuffle_tests[] = {TEST(a_word_goes_to_the_owner_of_its_part),
                               TEST(words_that_collide_for_hadoop_still_spread_evenly),
                               CU_TEST_INFO_NULL};
