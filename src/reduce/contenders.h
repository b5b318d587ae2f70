/* --top within groups, before the totals are put in count order: drops those that K earlier words
 * of their group already beat. Of N words in no order of counts, about K (1 + ln(N / K)) are left.
 */
#pragma once

#include "base/record.h"

/* Set `top`, and zero the rest. */
typedef struct {
    uint64_t top;

    MpwcBuffer group;
    uint64_t *best; /* its highest counts so far; once there are `top`, a heap, least first */
    size_t n;
} MpwcContenders;

void mpwc_contenders_clear(MpwcContenders *contenders);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcContenders, mpwc_contenders_clear)

/* For one pass over totals in the order of their keys. */
MpwcSieve mpwc_contenders_sieve(MpwcContenders *contenders);
