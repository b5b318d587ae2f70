#include "reduce/order.h"

void mpwc_partition(const MpwcKernel *kernel, uint32_t parts, const MpwcRecord *records, size_t n,
                    uint32_t *part_of)
{
    kernel->hadoop_hash(records, n, part_of);
    /* The remainder is the fraction of hash / parts, times parts: exact for 32-bit numbers (Lemire,
     * Kaser and Kurz, "Faster remainder by direct computation"). */
    const uint64_t reciprocal = UINT64_MAX / parts + 1;
    for (size_t i = 0; i < n; i++)
        part_of[i] =
            (uint32_t)(__extension__(unsigned __int128)(reciprocal * part_of[i]) * parts >> 64);
}

void mpwc_order_majors(const MpwcOrder *order, const MpwcRecord *records, size_t n,
                       uint64_t *majors)
{
    uint32_t parts[MPWC_RECORD_BATCH];
    switch (order->kind) {
    case MPWC_BY_WORD:
        memset(majors, 0, n * sizeof *majors);
        break;
    case MPWC_BY_PART:
        mpwc_partition(order->kernel, order->parts, records, n, parts);
        for (size_t i = 0; i < n; i++)
            majors[i] = parts[i] + 1; /* the sort is faster off 0 */
        break;
    case MPWC_BY_COUNT:
        for (size_t i = 0; i < n; i++)
            majors[i] = ~records[i].count;
        break;
    case MPWC_BY_HASH:
        for (size_t i = 0; i < n; i++)
            majors[i] = mpwc_word_hash(records[i].word, 0);
        break;
    }
}
