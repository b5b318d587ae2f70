/* How a job went on all its ranks: what the summary, --stats and --report tell. */
#pragma once

#include "context/context.h"
#include "report/page.h"

#include <limits.h>

typedef struct {
    MpwcFigures figures;
    uint64_t peak_memory_bytes;
    char host[HOST_NAME_MAX + 1], kernel[16];
} MpwcRankOutcome;

typedef struct {
    MpwcJobTally tally;
    double seconds;
    int64_t ended;          /* by g_get_real_time() */
    MpwcRankOutcome *ranks; /* only on rank 0 */
    uint32_t n_ranks;
} MpwcOutcome;

/* Collective. `tally` is the whole job's. */
MpwcOutcome mpwc_outcome_gather(const MpwcContext *context, const MpwcJobTally *tally);
void mpwc_outcome_clear(MpwcOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcOutcome, mpwc_outcome_clear)

/* When the job began, in ISO 8601. */
char *mpwc_outcome_start(const MpwcOutcome *outcome);

/* Such as "reading and counting took 80% of the time". NULL unless one rank or one phase clearly
 * set it. */
char *mpwc_outcome_verdict(const MpwcOutcome *outcome);

/* What --stats, and people, call each kind of time. */
extern const MpwcTimeName mpwc_time_names[MPWC_TIMES];
