#include "plan/results.h"

#include "base/error.h"
#include "base/layout.h"

struct MpwcResults {
    uint64_t count;
};

MpwcResults *mpwc_results_new(void)
{
    return g_new0(MpwcResults, 1);
}

void mpwc_results_free(MpwcResults *results)
{
    g_free(results);
}

bool mpwc_results_add(MpwcListing *listing, const char *path, const GPtrArray *names,
                      GError **error)
{
    bool has_parts = false, has_success = false;
    for (guint i = 0; i < names->len; i++) {
        has_parts |= mpwc_is_part_name(names->pdata[i]);
        has_success |= g_str_equal(names->pdata[i], MPWC_SUCCESS_NAME);
        listing->incomplete_results += g_str_equal(names->pdata[i], MPWC_SKIPPED_NAME);
    }
    listing->results->count += has_parts;
    return has_success || !has_parts ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: it has part files but no " MPWC_SUCCESS_NAME
                     ", so the job that wrote it did not finish; run that job again",
                     path);
}

bool mpwc_results_check_sum(G_GNUC_UNUSED const MpwcListing *listing, G_GNUC_UNUSED GError **error)
{
    return true;
}
