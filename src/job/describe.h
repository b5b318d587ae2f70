/* What the counts of a job will mean: by its options and, for --merge, by its inputs' manifests. */
#pragma once

#include "context/context.h"

/* Local, for rank 0. Sets context->keys, and context->manifest but for its lines. Fails if the
 * options of a merge do not suit its inputs. */
MPWC_CHECKED bool mpwc_describe_result(const MpwcContext *context, const MpwcListing *listing,
                                       GError **error);
