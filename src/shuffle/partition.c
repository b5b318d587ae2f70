#include "shuffle/partition.h"

/* Any seed but the one that MPWC_BY_HASH sorts with. */
#define SPREAD_SEED 1

static void route_by_part(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    const MpwcPartitioner *partitioner = self;
    mpwc_partition(partitioner->kernel, partitioner->parts, records, n, ranks);
    for (size_t i = 0; partitioner->parts > partitioner->ranks && i < n; i++)
        ranks[i] %= partitioner->ranks;
}

MpwcRouter mpwc_route_by_part(const MpwcPartitioner *partitioner)
{
    return (MpwcRouter){route_by_part, partitioner};
}

static void route_evenly(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    const MpwcPartitioner *partitioner = self;
    for (size_t i = 0; i < n; i++) {
        uint64_t fraction = mpwc_word_hash(records[i].word, SPREAD_SEED) >> 32;
        ranks[i] = (uint32_t)(fraction * partitioner->ranks >> 32);
    }
}

MpwcRouter mpwc_route_evenly(const MpwcPartitioner *partitioner)
{
    return (MpwcRouter){route_evenly, partitioner};
}
