/* What the phases of a job share, and the phases. Each is collective, and succeeds on all ranks or
 * on none. */
#pragma once

#include "cli/progress.h"
#include "comm/pulse.h"
#include "input/reader.h"
#include "job/destination.h"
#include "job/inspect.h"
#include "reduce/groups.h"
#include "reduce/legacy.h"
#include "words/words.h"

typedef struct {
    const MpwcOptions *options;
    MpwcComm *comm;
    uint32_t rank, ranks, parts;
    MpwcPulse *pulse;
    MpwcProgress progress;
    const MpwcKernel *kernel;
    MpwcBudgets budgets;
    char *temp_dir;
    MpwcSkipped *skipped; /* with --keep-going */
    MpwcFigures figures;
    GPtrArray *notes;
    MpwcContext context;

    /* From preparing. */
    MpwcWords *words;
    MpwcBuffer share;
    MpwcListing *listing; /* on rank 0 */
    MpwcDestination *destination;

    /* From counting. */
    MpwcSorter *sorter;
    MpwcInspector *inspector;
} MpwcJob;

/* Checks all that can be checked before counting, lists the inputs and hands out the shares. */
bool mpwc_job_prepare(MpwcJob *job, GError **error);

/* Counts the share, and shuffles: each word's counts end up in one rank's sorter. */
bool mpwc_job_count(MpwcJob *job, GError **error);

/* For an order across all parts: shuffles again, so that each rank's sorter has a range of it. */
bool mpwc_job_order(MpwcJob *job, GError **error);

/* Writes the parts, to the staging directory or to standard output. */
bool mpwc_job_write(MpwcJob *job, GError **error);

/* Writes what --keep-going passed over, if anything. */
bool mpwc_job_list_skipped(MpwcJob *job, GError **error);

/* Whether the first shuffle already leaves each word where it is to be written. */
static inline bool mpwc_job_is_one_shuffle(const MpwcJob *job)
{
    MpwcSort sort = job->options->sort;
    return sort == MPWC_SORT_PARTS ||
           (sort == MPWC_SORT_WORD && job->ranks == 1 && job->parts == 1);
}

/* Only one rank can tell where the top K end. */
static inline MpwcGrouping mpwc_job_grouping(const MpwcJob *job)
{
    return (MpwcGrouping){job->ranks, job->parts,
                          job->options->top > 0 ? 1 : MIN(job->ranks, job->parts)};
}

/* After damage, later pieces of a bzip2 file would count what a single rank never reaches. */
static inline bool mpwc_job_splits_bzip2(const MpwcJob *job)
{
    return !job->options->keep_going;
}

static inline MpwcSorter *mpwc_job_new_sorter(const MpwcJob *job, MpwcOrderKind kind, size_t budget)
{
    return mpwc_sorter_new(&(MpwcSorterConfig){{kind, job->parts, job->kernel},
                                               job->options->rules.once != MPWC_ONCE_NEVER,
                                               budget,
                                               job->temp_dir});
}

/* Local. Reads the sorter of the first shuffle, where words have their totals, and gives the sink
 * those with at least `least`. Exactly one pass of a job `tallies` them, for its figures. */
bool mpwc_job_read_totals(MpwcJob *job, uint64_t least, bool tallies, MpwcRecordSink sink,
                          GError **error);
