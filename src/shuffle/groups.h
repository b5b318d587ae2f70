/* Who writes which parts.
 *
 * Ranks and parts are divided into groups. A group's first rank, its writer, writes its parts. Its
 * other ranks, if there are fewer parts than ranks, sort some of its words and relay their lines.
 */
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

MpwcGroup mpwc_group_at(MpwcGrouping grouping, uint32_t index);
MpwcGroup mpwc_group_of(MpwcGrouping grouping, uint32_t rank);
