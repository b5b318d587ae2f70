#include "shuffle/groups.h"

static uint32_t first_of(uint64_t group, uint64_t groups, uint64_t members)
{
    return (uint32_t)((group * members + groups - 1) / groups);
}

MpwcGroup mpwc_group_at(MpwcGrouping grouping, uint32_t index)
{
    const uint32_t groups = grouping.groups;
    return (MpwcGroup){
        index, first_of(index, groups, grouping.ranks), first_of(index + 1, groups, grouping.ranks),
        first_of(index, groups, grouping.parts), first_of(index + 1, groups, grouping.parts)};
}

MpwcGroup mpwc_group_of(MpwcGrouping grouping, uint32_t rank)
{
    return mpwc_group_at(grouping, (uint32_t)((uint64_t)rank * grouping.groups / grouping.ranks));
}
