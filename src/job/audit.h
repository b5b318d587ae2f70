/* The last check before the commit: that no stage lost or repeated what another handed to it. */
#pragma once

#include "base/ledger.h"

/* Local. Fails, naming the account, if one is out of balance. For the sum of all ranks' ledgers. */
MPWC_CHECKED bool mpwc_audit(const MpwcLedger *ledger, GError **error);
