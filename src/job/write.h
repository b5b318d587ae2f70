/* The writing phase: every rank turns its totals into lines, and each team's writer writes them.
 */
#pragma once

#include "job/destination.h"
#include "job/reduced.h"

/* Collective; succeeds on all ranks or on none. `reduced` must have a division, and can then only
 * be freed. The destination must be staged. */
MPWC_CHECKED bool mpwc_write(const MpwcContext *context, MpwcReduced *reduced,
                             const MpwcDestination *destination, GError **error);
