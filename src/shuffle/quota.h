/* --top within groups, once the totals are in order: keeps the first K of each group.
 *
 * A large group runs through several segments, and so over several ranks. A first pass therefore
 * counts how many records each segment has of the group that goes on in the next. Summed over the
 * ranks, those tails tell each segment how much of its first group's quota is left. */
#pragma once

#include "shuffle/division.h"

typedef struct MpwcQuota MpwcQuota;

/* Borrows the division, which has one team. */
MpwcQuota *mpwc_quota_new(const MpwcDivision *division, uint64_t top);
void mpwc_quota_free(MpwcQuota *quota);

/* For the first pass. */
MpwcRecordSink mpwc_quota_surveyor(MpwcQuota *quota);
/* After it: one number for each segment, to be replaced with its sum over all ranks. */
uint64_t *mpwc_quota_tails(MpwcQuota *quota);
/* After that. Returns how many of this rank's records are to be kept. */
uint64_t mpwc_quota_settle(MpwcQuota *quota);

/* For the second pass. */
MpwcSieve mpwc_quota_sieve(MpwcQuota *quota);
