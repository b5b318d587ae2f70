/* Which part, and which rank, a word goes to. */
#pragma once

#include "kernel/kernel.h"
#include "shuffle/exchange.h"

/* The part that Hadoop's HashPartitioner picks for each word. */
void mpwc_partition(const MpwcKernel *kernel, uint32_t parts, const MpwcRecord *records, size_t n,
                    uint32_t *part_of);

typedef struct {
    const MpwcKernel *kernel;
    uint32_t parts, ranks;
} MpwcPartitioner;

/* Part p belongs to rank p % ranks. Borrows the partitioner. */
MpwcRouter mpwc_route_by_part(const MpwcPartitioner *partitioner);

/* Spreads words evenly, for when Hadoop's parts are not wanted. Borrows the partitioner. */
MpwcRouter mpwc_route_evenly(const MpwcPartitioner *partitioner);
