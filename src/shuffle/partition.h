/* Which part, and which rank, a word goes to. */
#pragma once

#include "reduce/order.h"
#include "shuffle/exchange.h"

typedef struct {
    const MpwcKernel *kernel;
    uint32_t parts, ranks;
} MpwcPartitioner;

/* Part p belongs to rank p % ranks. Borrows the partitioner. */
MpwcRouter mpwc_route_by_part(const MpwcPartitioner *partitioner);

/* Spreads words evenly, for when Hadoop's parts are not wanted. Borrows the partitioner. */
MpwcRouter mpwc_route_evenly(const MpwcPartitioner *partitioner);
