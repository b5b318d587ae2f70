/* A word count from start to end. */
#pragma once

#include "cli/options.h"
#include "comm/comm.h"

/* Collective; succeeds on all ranks or on none. Rank 0 prints progress and the summary, but not the
 * error. `started` is when the process did, by g_get_monotonic_time(). */
MPWC_CHECKED bool mpwc_job_run(const MpwcOptions *options, MpwcComm *comm, int64_t started,
                               GError **error);
