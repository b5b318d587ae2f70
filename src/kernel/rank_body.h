/* The base case of the sort. The including kernel first defines VECTOR_BYTES. */
#pragma once

#include "kernel/kernel.h"

#define RANK_WIDTH (VECTOR_BYTES / sizeof(uint64_t))
typedef uint64_t RankVector __attribute__((vector_size(VECTOR_BYTES)));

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
