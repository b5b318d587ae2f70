/* Whether what stands at OUTPUT is an earlier word count, which --overwrite may replace. Names do
 * not show that, nor does a manifest, which outlasts an edit: sorted lines of words and counts do.
 */
#pragma once

#include "base/key.h"

/* What such lines may have beside a plain word and a tab: what a manifest says, or else what
 * the job itself would write. */
typedef struct {
    const char *separator;
    MpwcKeyShape keys;
} MpwcLikeness;

/* Each fails, with the reason, unless the path may be replaced. Neither changes anything. */
MPWC_CHECKED bool mpwc_earlier_check_file(const char *path, const MpwcLikeness *likeness,
                                          GError **error);

/* Sets *strictest to the path of the part that is open to the fewest, if there are any parts. */
MPWC_CHECKED bool mpwc_earlier_check_directory(const char *path, const MpwcLikeness *likeness,
                                               char **strictest, GError **error);
