#include "cli/reachable.h"

#include "comm/descriptors.h"

bool mpwc_check_reachable(const MpwcOptions *options, const MpwcLaunch *launch, GError **error)
{
    g_autoptr(GPtrArray) names = mpwc_options_reads(options);
    for (guint i = 0; i < names->len; i++) {
        if (!mpwc_launch_check_read(launch, names->pdata[i], error))
            return false;
    }
    return (options->output == NULL || mpwc_launch_check_write(launch, options->output, error)) &&
           (options->stats == NULL || mpwc_launch_check_write(launch, options->stats, error)) &&
           (options->report == NULL || mpwc_launch_check_write(launch, options->report, error));
}
