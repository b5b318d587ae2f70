/* Who writes which parts.
 *
 * Ranks and parts are divided into teams. A team's first rank, its writer, writes its parts. Its
 * other ranks, if there are fewer parts than ranks, sort some of its words and relay their lines.
 */
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t ranks, parts;
    uint32_t teams; /* at most as many as either */
} MpwcRoster;

typedef struct {
    uint32_t index;
    uint32_t first_rank, end_rank, first_part, end_part;
} MpwcTeam;

/* A team by its index, and by one of its ranks. Its ranks and parts stop short of their ends. */
MpwcTeam mpwc_team_at(MpwcRoster roster, uint32_t index);
MpwcTeam mpwc_team_of(MpwcRoster roster, uint32_t rank);
