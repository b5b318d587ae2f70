#include "shuffle/division.h"

/* Any seed but the one that MPWC_BY_HASH sorts with. */
#define SPREAD_SEED 1

/* The ranges of a team of several ranks: this many for each, and at least this many in all. */
#define RANGES_EACH  8
#define RANGES_LEAST 128

struct MpwcDivision {
    MpwcDivisionConfig config;
    uint32_t width;     /* ranges in a team */
    uint32_t *reducers; /* of each range of each team */
    MpwcRanges *ranges; /* of one team if hashed, as each part spans the alphabet; else of all */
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

uint32_t mpwc_division_reducer(MpwcTeam team, uint32_t segment)
{
    /* Writing is about a third of the work, so the writer takes only every other turn. */
    const uint32_t ranks = team.end_rank - team.first_rank;
    return team.first_rank + (segment % (2 * ranks - 1) + 1) % ranks;
}

MpwcDivision *mpwc_division_new(const MpwcDivisionConfig *config)
{
    const MpwcRoster roster = config->roster;
    const uint32_t most_ranks = (roster.ranks - 1) / roster.teams + 1;
    const uint32_t width = most_ranks > 1 ? MAX(RANGES_EACH * most_ranks, RANGES_LEAST) : 1;
    MpwcDivision *division = g_new(MpwcDivision, 1);
    *division = (MpwcDivision){*config, width, g_new(uint32_t, (size_t)roster.teams * width)};
    for (uint32_t i = 0; i < roster.teams * width; i++)
        division->reducers[i] = mpwc_division_reducer(mpwc_team_at(roster, i / width), i % width);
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
    return division->config.roster.ranks > 1 && !segments_are_parts(division) &&
           division->ranges == NULL;
}

void mpwc_division_choose(const MpwcDivision *division, MpwcBytes samples, MpwcBuffer *splitters)
{
    const uint32_t width = division->width;
    const MpwcRoster roster =
        division->config.hashed ? (MpwcRoster){1, 1, 1} : division->config.roster;
    const uint32_t ranges = roster.teams * width;
    g_autofree double *starts = g_new(double, ranges);
    /* A team's share of the order goes by its parts, for all parts to be equally long. */
    for (uint32_t i = 0; i < ranges; i++) {
        MpwcTeam team = mpwc_team_at(roster, i / width);
        double within = (double)(i % width) / width;
        starts[i] = (team.first_part + within * (team.end_part - team.first_part)) / roster.parts;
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
    mpwc_partition(config->kernel, config->roster.parts, records, n, ranks);
    for (size_t i = 0; config->roster.parts > config->roster.ranks && i < n; i++)
        ranks[i] %= config->roster.ranks;
}

static void route_by_range(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks)
{
    const MpwcDivision *division = self;
    const MpwcDivisionConfig *config = &division->config;
    mpwc_ranges_find(division->ranges, records, n, ranks);
    if (config->hashed && config->roster.parts > 1) {
        uint32_t parts[MPWC_RECORD_BATCH];
        mpwc_partition(config->kernel, config->roster.parts, records, n, parts);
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
    return segments_are_parts(division) ? division->config.roster.parts : division->width;
}

MpwcBytes mpwc_division_splitter(const MpwcDivision *division, uint32_t segment)
{
    return division->ranges != NULL ? mpwc_ranges_splitter(division->ranges, segment)
                                    : (MpwcBytes){0};
}

void mpwc_division_find(const MpwcDivision *division, const MpwcRecord *records, size_t n,
                        uint32_t *segments)
{
    const MpwcDivisionConfig *config = &division->config;
    if (segments_are_parts(division)) {
        mpwc_partition(config->kernel, config->roster.parts, records, n, segments);
    } else if (division->width == 1) {
        memset(segments, 0, n * sizeof *segments);
    } else {
        mpwc_ranges_find(division->ranges, records, n, segments);
        for (size_t i = 0; i < n; i++)
            segments[i] %= division->width;
    }
}
