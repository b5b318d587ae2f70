#include "reduce/groups.h"

static uint32_t first_of(uint64_t group, uint64_t groups, uint64_t members)
{
    return (uint32_t)((group * members + groups - 1) / groups);
}

MpwcGroup mpwc_group_of(MpwcGrouping grouping, uint32_t rank)
{
    uint32_t groups = grouping.groups, index = (uint32_t)((uint64_t)rank * groups / grouping.ranks);
    return (MpwcGroup){
        index, first_of(index, groups, grouping.ranks), first_of(index + 1, groups, grouping.ranks),
        first_of(index, groups, grouping.parts), first_of(index + 1, groups, grouping.parts)};
}

double mpwc_group_start(MpwcGrouping grouping, uint32_t rank)
{
    MpwcGroup group = mpwc_group_of(grouping, rank);
    double within = (double)(rank - group.first_rank) / (group.end_rank - group.first_rank);
    return (group.first_part + within * (group.end_part - group.first_part)) / grouping.parts;
}
