/* What a kernel sorts: pointers to encoded records, few enough to stay in the caches. */
#pragma once

#include "base/record.h"

/* Neighbouring entries, whose words agree in their first `depth` bytes. */
typedef struct {
    uint32_t begin, n, depth;
} MpwcSortGroup;

/* Groups of up to 2, 4, ... 64 entries wait in a queue for each size, and the rest in one more. */
#define MPWC_SORT_QUEUES ((size_t)7)

/* Each array has room for MPWC_SORT_SLACK more than n. */
#define MPWC_SORT_SLACK ((size_t)64)

typedef struct {
    const uint8_t **entries;
    size_t n;
    bool *same; /* after a full sort: whether an entry has the word of the one before */

    /* Working space. */
    const uint8_t **moved;
    int64_t *keys;
    uint16_t *bins;
    MpwcSortGroup *queues[MPWC_SORT_QUEUES];
} MpwcSortIndex;
