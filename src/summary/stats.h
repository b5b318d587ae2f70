/* The job's figures as JSON, for --stats. */
#pragma once

#include "output/side_file.h"
#include "summary/outcome.h"

extern const MpwcSideKind mpwc_stats_kind;

/* Only on rank 0. The caller frees the text. */
char *mpwc_stats_format(const MpwcContext *context, const MpwcOutcome *outcome);
