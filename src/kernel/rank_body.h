/* The base case of the sort. The including kernel first defines RANK_WIDTH: how many 64-bit numbers
 * it compares at once. */
#pragma once

#include "kernel/kernel.h"

typedef uint64_t RankVector __attribute__((vector_size(RANK_WIDTH * sizeof(uint64_t))));

static void rank(const uint64_t *keys, size_t n, uint64_t *below)
{
    for (size_t first = 0; first < n; first += 2 * RANK_WIDTH) {
        RankVector own[2], counts[2] = {0};
        memcpy(own, keys + first, sizeof own);
        for (size_t j = 0; j < n; j++) {
            counts[0] -= (RankVector)(keys[j] < own[0]);
            counts[1] -= (RankVector)(keys[j] < own[1]);
        }
        memcpy(below + first, counts, sizeof counts);
    }
}
