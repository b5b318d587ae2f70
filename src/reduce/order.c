#include "reduce/order.h"

#include "shuffle/partition.h"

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
