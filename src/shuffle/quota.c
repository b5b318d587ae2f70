#include "shuffle/quota.h"

#include "base/key.h"

/* A run is the records of one group in one segment. A segment's head is its run of the group that
 * it starts in, and its tail is its run of the group that the next starts in. */
struct MpwcQuota {
    const MpwcDivision *division;
    uint64_t top;
    uint64_t *heads, *tails; /* their lengths, for each segment */
    uint64_t *before;        /* the records of a head's group in earlier segments */
    uint64_t kept;           /* outside heads */

    /* The run under way. */
    MpwcBuffer group;
    uint32_t segment;
    bool is_head, is_tail;
    uint64_t place; /* how many of the group are known to precede the next record */
};

MpwcQuota *mpwc_quota_new(const MpwcDivision *division, uint64_t top)
{
    const uint32_t segments = mpwc_division_segments(division);
    MpwcQuota *quota = g_new(MpwcQuota, 1);
    *quota = (MpwcQuota){division, top, g_new0(uint64_t, segments), g_new0(uint64_t, segments),
                         g_new0(uint64_t, segments)};
    return quota;
}

void mpwc_quota_free(MpwcQuota *quota)
{
    g_free(quota->heads);
    g_free(quota->tails);
    g_free(quota->before);
    mpwc_buffer_clear(&quota->group);
    g_free(quota);
}

static bool starts_in(const MpwcQuota *quota, uint32_t segment, MpwcBytes group)
{
    return mpwc_key_is_in(mpwc_division_splitter(quota->division, segment), group);
}

/* Moves on to a record, and says whether it is within the quota. */
static bool admits(MpwcQuota *quota, MpwcBytes key, uint32_t segment)
{
    if (segment != quota->segment || !mpwc_key_is_in(key, mpwc_buffer_bytes(&quota->group))) {
        const MpwcBytes group = mpwc_key_group(key);
        quota->group.size = 0;
        mpwc_buffer_append_padded(&quota->group, group);
        quota->segment = segment;
        quota->is_head = starts_in(quota, segment, group);
        quota->is_tail = starts_in(quota, segment + 1, group);
        quota->place = quota->is_head ? quota->before[segment] : 0;
    }
    return quota->place++ < quota->top;
}

static void find_segments(const MpwcQuota *quota, const MpwcRecord *records, size_t n,
                          uint32_t *segments)
{
    mpwc_division_find(quota->division, records + n - 1, 1, segments);
    if (segments[0] != quota->segment) {
        mpwc_division_find(quota->division, records, n, segments);
        return;
    }
    for (size_t i = 0; i < n; i++)
        segments[i] = quota->segment;
}

static MPWC_CHECKED bool survey(void *self, const MpwcRecord *records, size_t n,
                                G_GNUC_UNUSED GError **error)
{
    MpwcQuota *quota = self;
    uint32_t segments[MPWC_RECORD_BATCH];
    find_segments(quota, records, n, segments);
    for (size_t i = 0; i < n; i++) {
        const bool admitted = admits(quota, records[i].word, segments[i]);
        quota->kept += admitted && !quota->is_head;
        quota->heads[segments[i]] += quota->is_head;
        quota->tails[segments[i]] += quota->is_tail;
    }
    return true;
}

MpwcRecordSink mpwc_quota_surveyor(MpwcQuota *quota)
{
    return (MpwcRecordSink){survey, quota};
}

uint64_t *mpwc_quota_tails(MpwcQuota *quota)
{
    return quota->tails;
}

uint64_t mpwc_quota_settle(MpwcQuota *quota)
{
    uint64_t *before = quota->before;
    for (uint32_t i = 1; i < mpwc_division_segments(quota->division); i++) {
        const MpwcBytes group = mpwc_key_group(mpwc_division_splitter(quota->division, i));
        before[i] = quota->tails[i - 1] + (starts_in(quota, i - 1, group) ? before[i - 1] : 0);
        const uint64_t left = quota->top - MIN(before[i], quota->top);
        quota->kept += MIN(quota->heads[i], left);
    }
    quota->segment = 0;
    quota->group.size = 0;
    return quota->kept;
}

static size_t sift(void *self, MpwcRecord *records, size_t n)
{
    uint32_t segments[MPWC_RECORD_BATCH];
    find_segments(self, records, n, segments);
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        if (admits(self, records[i].word, segments[i]))
            records[kept++] = records[i];
    }
    return kept;
}

MpwcSieve mpwc_quota_sieve(MpwcQuota *quota)
{
    return (MpwcSieve){sift, quota};
}
