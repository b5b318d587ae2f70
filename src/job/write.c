#include "job/state.h"

#include "base/error.h"
#include "output/parts.h"
#include "shuffle/partition.h"
#include "shuffle/relay.h"

#include <unistd.h>

#define RELAY_BYTES (256 * MPWC_KIB)

static MpwcParts *open_parts(const MpwcJob *job, uint32_t first, uint32_t end, uint32_t step)
{
    MpwcPartsConfig config = mpwc_destination_parts(job->destination);
    config.first = first;
    config.end = end;
    config.step = step;
    return mpwc_parts_new(&config);
}

static void begin_writing(MpwcJob *job, uint64_t lines)
{
    mpwc_pulse_begin(job->pulse, (MpwcPhase){.name = "writing:words", .work = lines});
}

/* Hadoop's parts: each rank has those whose number it has modulo the ranks, one after another. */

typedef struct {
    MpwcJob *job;
    MpwcParts *parts;
} Hashed;

static bool write_hashed(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    const Hashed *hashed = self;
    const MpwcJob *job = hashed->job;
    if (job->parts <= job->ranks)
        return mpwc_parts_write(hashed->parts, job->rank, records, n, error);
    uint32_t part[MPWC_RECORD_BATCH];
    mpwc_partition(job->kernel, job->parts, records, n, part);
    for (size_t first = 0, end = 0; first < n; first = end) {
        while (end < n && part[end] == part[first])
            end++;
        if (!mpwc_parts_write(hashed->parts, part[first], records + first, end - first, error))
            return false;
    }
    return true;
}

static bool write_by_hash(MpwcJob *job, GError **error)
{
    g_autoptr(MpwcParts) parts = open_parts(job, job->rank, job->parts, job->ranks);
    begin_writing(job, mpwc_sorter_records(job->sorter));
    MpwcRecordSink sink = {write_hashed, &(Hashed){job, parts}};
    return mpwc_job_read_totals(job, job->options->min_count, true, sink, error) &&
           mpwc_parts_finish(parts, error);
}

/* One order across the parts: see reduce/groups.h. */

/* Collective. */
static uint64_t count_group_lines(const MpwcJob *job, MpwcGroup group)
{
    uint32_t groups = mpwc_job_grouping(job).groups;
    g_autofree uint64_t *lines = g_new0(uint64_t, groups);
    lines[group.index] = mpwc_sorter_records(job->sorter);
    mpwc_comm_sum(job->comm, lines, groups);
    return job->options->top > 0 ? MIN(lines[group.index], job->options->top) : lines[group.index];
}

typedef struct {
    MpwcWatcher watcher;
    MpwcParts *parts;
    MpwcGroup group;
    uint64_t lines, written;
} Leader;

static bool write_ordered(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    Leader *leader = self;
    const MpwcGroup *group = &leader->group;
    uint64_t each = (leader->lines - 1) / (group->end_part - group->first_part) + 1;
    while (n > 0 && leader->written < leader->lines) {
        uint32_t part = group->first_part + (uint32_t)(leader->written / each);
        size_t now = MIN(n, MIN(each - leader->written % each, leader->lines - leader->written));
        if (!mpwc_parts_write(leader->parts, part, records, now, error) ||
            !mpwc_watcher_tick(leader->watcher, now, error))
            return false;
        leader->written += now;
        records += now;
        n -= now;
    }
    /* At the end of --top, the rest need not even be sorted. */
    return leader->written < leader->lines || mpwc_stop(error);
}

static bool write_relayed(void *self, MpwcBytes block, GError **error)
{
    return mpwc_records_decode(&block, (MpwcRecordSink){write_ordered, self}, error);
}

static bool lead(MpwcJob *job, MpwcGroup group, uint64_t lines, GError **error)
{
    g_autoptr(MpwcParts) parts = open_parts(job, group.first_part, group.end_part, 1);
    Leader leader = {mpwc_pulse_watcher(job->pulse), parts, group, lines, 0};
    mpwc_sorter_read(job->sorter, (MpwcRecordSink){write_ordered, &leader}, error);
    mpwc_relay_collect(job->comm, group.end_rank, (MpwcByteSink){write_relayed, &leader},
                       leader.watcher, error);
    if (leader.written == lines)
        mpwc_forgive(error, MPWC_ERROR_STOPPED);
    return *error == NULL && mpwc_parts_finish(parts, error);
}

typedef struct {
    MpwcBuffer block;
    MpwcByteSink sink;
} Packer;

static bool send_packed(Packer *packer, GError **error)
{
    MpwcBytes block = mpwc_buffer_bytes(&packer->block);
    packer->block.size = 0;
    return block.size == 0 || packer->sink.take(packer->sink.self, block, error);
}

static bool pack(void *self, const MpwcRecord *records, size_t n, GError **error)
{
    Packer *packer = self;
    mpwc_records_encode(&packer->block, records, n);
    return packer->block.size < RELAY_BYTES || send_packed(packer, error);
}

static bool produce_records(void *self, MpwcByteSink sink, GError **error)
{
    Packer packer = {.sink = sink};
    bool sent = mpwc_sorter_read(self, (MpwcRecordSink){pack, &packer}, error) &&
                send_packed(&packer, error);
    mpwc_buffer_clear(&packer.block);
    return sent;
}

static bool write_in_order(MpwcJob *job, GError **error)
{
    MpwcGroup group = mpwc_group_of(mpwc_job_grouping(job), job->rank);
    uint64_t lines = count_group_lines(job, group);
    begin_writing(job, job->rank == group.first_rank ? lines : 0);
    if (job->rank == group.first_rank)
        return lead(job, group, lines, error);
    return mpwc_relay_send(job->comm, group.first_rank,
                           (MpwcProducer){produce_records, job->sorter},
                           mpwc_pulse_watcher(job->pulse), error);
}

bool mpwc_job_write(MpwcJob *job, GError **error)
{
    MpwcTotals *totals = &job->figures.totals;
    mpwc_figures_switch(&job->figures, MPWC_TIME_WRITE);
    /* Lines that go to a terminal would run into a bar. */
    if (job->options->output == NULL && job->progress.style == MPWC_PROGRESS_BAR) {
        mpwc_progress_clear(&job->progress);
        job->progress.style = MPWC_PROGRESS_NONE;
    }
    (mpwc_job_is_one_shuffle(job) ? write_by_hash : write_in_order)(job, error);
    totals->spilled_bytes += mpwc_sorter_spilled_bytes(job->sorter);
    g_clear_pointer(&job->sorter, mpwc_sorter_free);
    mpwc_figures_switch(&job->figures, MPWC_TIME_WAIT);
    return mpwc_pulse_end(job->pulse, error);
}
