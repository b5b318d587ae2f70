/* Refuses ranks that were not given the same job, or would not do it alike. */
#pragma once

#include "cli/options.h"
#include "comm/comm.h"

/* Collective, and a job's first exchange: one sum, whose shape every version must keep. Fails on
 * all ranks or on none. `arguments` holds MpwcArgument; `options` is NULL if they are wrong. */
MPWC_CHECKED bool mpwc_check_uniform(const GArray *arguments, const MpwcOptions *options,
                                     MpwcComm *comm, GError **error);
