/* Lets a job read its input again, and report it once. */
#pragma once

#include "summary/inspect.h"

typedef struct {
    const MpwcContext *context;
    MpwcInspector *inspector;
    MpwcJobTally tally;
    MpwcSkippedMark skipped;
    guint notes;
} MpwcCheckpoint;

/* Before any input is read. Borrows its arguments. */
MpwcCheckpoint mpwc_checkpoint(const MpwcContext *context, MpwcInspector *inspector);

/* Collective. Audits what was done since, which must have left the ledger in balance, and forgets
 * all of it but what it cost. */
MPWC_CHECKED bool mpwc_checkpoint_restore(const MpwcCheckpoint *checkpoint, GError **error);
