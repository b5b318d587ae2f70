/* Who writes which parts when there is one order across all of them.
 *
 * Ranks and parts are divided into groups. A group's first rank spreads the group's lines evenly
 * over its parts; its other ranks, if there are fewer parts than ranks, relay their lines to it. */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t ranks, parts;
    uint32_t groups; /* at most as many as either */
} MpwcGrouping;

typedef struct {
    uint32_t index;
    uint32_t first_rank, end_rank, first_part, end_part;
} MpwcGroup;

MpwcGroup mpwc_group_of(MpwcGrouping grouping, uint32_t rank);

/* The fraction of the order that earlier ranks should hold, for all parts to be equally long. */
double mpwc_group_start(MpwcGrouping grouping, uint32_t rank);
