#include "job/audit.h"

#include "base/error.h"

static const char *const findings[MPWC_ACCOUNTS] = {
    [MPWC_ACCOUNT_STORED] = "not every byte of the inputs was read exactly once",
    [MPWC_ACCOUNT_TEXT] = "the text that was counted is not the text that was read",
    [MPWC_ACCOUNT_WORDS] = "the counts that left the combiners are not those that went in",
    [MPWC_ACCOUNT_COUNTS] =
        "the counts that the reducers summed are not those that left the combiners",
    [MPWC_ACCOUNT_SORTED] = "the words that were put in order are not those that were summed",
    [MPWC_ACCOUNT_LINES] = "the lines that were written are not those that were due",
};

bool mpwc_audit(const MpwcLedger *ledger, GError **error)
{
    for (MpwcAccount account = 0; account < MPWC_ACCOUNTS; account++) {
        if (ledger->balance[account] != 0 &&
            !(account == MPWC_ACCOUNT_TEXT && ledger->broken_pieces > 0))
            return mpwc_fail(
                error, MPWC_ERROR_FAILED,
                "the audit failed: %s; run the job again and, if it fails alike, report "
                "this as a fault of mpwc, MPI or the storage",
                findings[account]);
    }
    return true;
}
