#include "shuffle/division.h"

/* Any seed but the one that MPWC_BY_HASH sorts with. */
#define SPREAD_SEED 1

/* The ranges of a group of several ranks: this many for each, and at least this many in all. */
#define RANGES_EACH  8
#define RANGES_LEAST 128

struct MpwcDivision {
    MpwcDivisionConfig config;
    uint32_t width;     /* ranges in a group */
    uint32_t *reducers; /* of each range of each group */
    MpwcRanges *ranges; /* of one group if hashed, as each part spans the alphabet; else of all */
};

static void route_evenly(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    for (size_t i = 0; i < n; i++) {
        uint64_t fraction = mpwc_word_hash(records[i].word, SPREAD_SEED) >> 32;
        ranks[i] = (uint32_t)(fraction * *(const uint32_t *)self >> 32);
    }
}

MpwcRouter mpwc_route_evenly(const uint32_t *ranks)
{
    return (MpwcRouter){route_evenly, ranks};
}

static bool segments_are_parts(const MpwcDivision *division)
{
    return division->config.hashed && division->width == 1;
}

uint32_t mpwc_division_reducer(MpwcGroup group, uint32_t segment)
{
    /* Writing is about a third of the work, so the writer takes only every other turn. */
    const uint32_t ranks = group.end_rank - group.first_rank;
    return group.first_rank + (segment % (2 * ranks - 1) + 1) % ranks;
}

MpwcDivision *mpwc_division_new(const MpwcDivisionConfig *config)
{
    const MpwcGrouping grouping = config->grouping;
    const uint32_t most_ranks = (grouping.ranks - 1) / grouping.groups + 1;
    const uint32_t width = most_ranks > 1 ? MAX(RANGES_EACH * most_ranks, RANGES_LEAST) : 1;
    MpwcDivision *division = g_new(MpwcDivision, 1);
    *division = (MpwcDivision){*config, width, g_new(uint32_t, (size_t)grouping.groups * width)};
    for (uint32_t i = 0; i < grouping.groups * width; i++)
        division->reducers[i] =
            mpwc_division_reducer(mpwc_group_at(grouping, i / width), i % width);
    return division;
}

void mpwc_division_free(MpwcDivision *division)
{
    g_clear_pointer(&division->ranges, mpwc_ranges_free);
    g_free(division->reducers);
    g_free(division);
}

const MpwcDivisionConfig *mpwc_division_config(const MpwcDivision *division)
{
    return &division->config;
}

bool mpwc_division_needs_splitters(const MpwcDivision *division)
{
    return division->config.grouping.ranks > 1 && !segments_are_parts(division) &&
           division->ranges == NULL;
}

void mpwc_division_choose(const MpwcDivision *division, MpwcBytes samples, MpwcBuffer *splitters)
{
    const uint32_t width = division->width;
    const MpwcGrouping grouping =
        division->config.hashed ? (MpwcGrouping){1, 1, 1} : division->config.grouping;
    const uint32_t ranges = grouping.groups * width;
    g_autofree double *starts = g_new(double, ranges);
    /* A group's share of the order goes by its parts, for all parts to be equally long. */
    for (uint32_t i = 0; i < ranges; i++) {
        MpwcGroup group = mpwc_group_at(grouping, i / width);
        double within = (double)(i % width) / width;
        starts[i] =
            (group.first_part + within * (group.end_part - group.first_part)) / grouping.parts;
    }
    mpwc_ranges_choose(division->config.order, samples, starts + 1, ranges - 1, splitters);
}

void mpwc_division_adopt(MpwcDivision *division, MpwcBytes splitters)
{
    division->ranges = mpwc_ranges_new(division->config.order, splitters);
}

static void route_by_part(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    const MpwcDivisionConfig *config = self;
    mpwc_partition(config->kernel, config->grouping.parts, records, n, ranks);
    for (size_t i = 0; config->grouping.parts > config->grouping.ranks && i < n; i++)
        ranks[i] %= config->grouping.ranks;
}

static void route_by_range(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    const MpwcDivision *division = self;
    const MpwcDivisionConfig *config = &division->config;
    mpwc_ranges_find(division->ranges, records, n, ranks);
    if (config->hashed && config->grouping.parts > 1) {
        uint32_t parts[MPWC_RECORD_BATCH];
        mpwc_partition(config->kernel, config->grouping.parts, records, n, parts);
        for (size_t i = 0; i < n; i++)
            ranks[i] += parts[i] * division->width;
    }
    for (size_t i = 0; i < n; i++)
        ranks[i] = division->reducers[ranks[i]];
}

MpwcRouter mpwc_division_router(const MpwcDivision *division)
{
    return segments_are_parts(division) ? (MpwcRouter){route_by_part, &division->config}
                                        : (MpwcRouter){route_by_range, division};
}

uint32_t mpwc_division_segments(const MpwcDivision *division)
{
    return segments_are_parts(division) ? division->config.grouping.parts : division->width;
}

void mpwc_division_find(const MpwcDivision *division, const MpwcRecord *records, size_t n,
                        uint32_t *segments)
{
    const MpwcDivisionConfig *config = &division->config;
    if (segments_are_parts(division)) {
        mpwc_partition(config->kernel, config->grouping.parts, records, n, segments);
    } else if (division->width == 1) {
        memset(segments, 0, n * sizeof *segments);
    } else {
        mpwc_ranges_find(division->ranges, records, n, segments);
        for (size_t i = 0; i < n; i++)
            segments[i] %= division->width;
    }
}
