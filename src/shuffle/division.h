/* Which rank reduces each word of the result.
 *
 * A team's lines are a sequence of segments, each reduced by one of its ranks. With at least as
 * many of Hadoop's parts as ranks, a segment is a part. Where a team has several ranks, its
 * segments are narrow ranges of its order, dealt in turn. So all ranks sort while one writes, and a
 * poor sample does little harm. */
#pragma once

#include "shuffle/ranges.h"
#include "shuffle/teams.h"

/* Gives each of a batch of records its rank. */
typedef struct {
    void (*route)(const void *self, const MpwcRecord *records, size_t n, uint32_t *ranks);
    const void *self;
} MpwcRouter;

/* Spreads words evenly over *ranks ranks, for a shuffle that only sums them. Borrows the number. */
MpwcRouter mpwc_route_evenly(const uint32_t *ranks);

typedef struct {
    const MpwcKernel *kernel;
    MpwcRoster roster;
    bool hashed;         /* into Hadoop's parts; otherwise there is one order across all parts */
    MpwcOrderKind order; /* by word, or by count in all or within groups */
} MpwcDivisionConfig;

typedef struct MpwcDivision MpwcDivision;

MpwcDivision *mpwc_division_new(const MpwcDivisionConfig *config);
void mpwc_division_free(MpwcDivision *division);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcDivision, mpwc_division_free)

const MpwcDivisionConfig *mpwc_division_config(const MpwcDivision *division);

/* If it needs splitters, one rank chooses them from the samples of all, and every rank adopts them
 * before anything is routed. */
bool mpwc_division_needs_splitters(const MpwcDivision *division);
void mpwc_division_choose(const MpwcDivision *division, MpwcBytes samples, MpwcBuffer *splitters);
void mpwc_division_adopt(MpwcDivision *division, MpwcBytes splitters);

/* Borrows the division. */
MpwcRouter mpwc_division_router(const MpwcDivision *division);

/* How many segments a team has, and which rank reduces one. */
uint32_t mpwc_division_segments(const MpwcDivision *division);
uint32_t mpwc_division_reducer(MpwcTeam team, uint32_t segment);

/* With one team: the key that a segment starts at, or its start. Empty if there is none. */
MpwcBytes mpwc_division_splitter(const MpwcDivision *division, uint32_t segment);

/* Gives each of a batch of records its segment within its team. */
void mpwc_division_find(const MpwcDivision *division, const MpwcRecord *records, size_t n,
                        uint32_t *segments);
