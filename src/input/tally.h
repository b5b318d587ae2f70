/* What reading has come to, for progress, the summary and the audit. */
#pragma once

#include "archive/members.h"
#include "base/ledger.h"

/* Only uint64_t, so that tallies can be summed as arrays. */
typedef struct {
    uint64_t bytes;      /* as stored */
    uint64_t text_bytes; /* unpacked and converted */
    uint64_t lines;
    MpwcLedger ledger;
    MpwcMemberTally members;
} MpwcReadTally;
