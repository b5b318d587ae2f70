/* The commonest words, and how many words have each count: what a report shows of the totals.
 * Its size is fixed, and it is the same in whatever order, and on whatever ranks, they are added.
 */
#pragma once

#include "base/key.h"
#include "base/record.h"
#include "reduce/histogram.h"

#define MPWC_COMMONEST 25

/* A word or a group is shown up to so many characters, and enough is kept to tell that it goes on.
 */
#define MPWC_SHOWN_CHARACTERS 100
#define MPWC_KEPT_BYTES       (4 * (MPWC_SHOWN_CHARACTERS + 1))

typedef struct {
    uint64_t count;
    uint32_t group_size, word_size;
    uint8_t group[MPWC_KEPT_BYTES + 1]; /* as in a key, with its tab; or empty */
    uint8_t word[MPWC_KEPT_BYTES];
} MpwcCommonWord;

/* A zeroed one is empty. The arrays go by the histogram's buckets, and those of several ranks are
 * joined by a sum, a maximum and a maximum. */
typedef struct {
    MpwcHistogram histogram;
    uint64_t most[MPWC_HISTOGRAM_BUCKETS], not_least[MPWC_HISTOGRAM_BUCKETS]; /* ~ of the least */
    MpwcCommonWord commonest[MPWC_COMMONEST]; /* by count, and then by what is kept of them */
    size_t n;
} MpwcCensus;

/* Takes totals, each only once. Passes over those with a count below `least`. */
void mpwc_census_add(MpwcCensus *census, const MpwcRecord *records, size_t n, bool grouped,
                     uint64_t least);

/* Takes one of another census's commonest words, for that list alone. */
void mpwc_census_offer(MpwcCensus *census, const MpwcCommonWord *word);

/* The words from one rank to another, where 1 is the commonest, and the counts of those two. */
typedef struct {
    uint64_t first, last, first_count, last_count;
} MpwcStretch;

/* Returns the rank-frequency curve as MpwcStretch, in order, for as far as it is known to be
 * within the first `limit` ranks. */
GArray *mpwc_census_curve(const MpwcCensus *census, uint64_t limit);
