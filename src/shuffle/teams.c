#include "shuffle/teams.h"

static uint32_t first_of(uint64_t team, uint64_t teams, uint64_t members)
{
    return (uint32_t)((team * members + teams - 1) / teams);
}

MpwcTeam mpwc_team_at(MpwcRoster roster, uint32_t index)
{
    const uint32_t teams = roster.teams;
    return (MpwcTeam){
        index, first_of(index, teams, roster.ranks), first_of(index + 1, teams, roster.ranks),
        first_of(index, teams, roster.parts), first_of(index + 1, teams, roster.parts)};
}

MpwcTeam mpwc_team_of(MpwcRoster roster, uint32_t rank)
{
    return mpwc_team_at(roster, (uint32_t)((uint64_t)rank * roster.teams / roster.ranks));
}
