/* What a job puts on the page of --report. */
#pragma once

#include "output/side_file.h"
#include "summary/outcome.h"

extern const MpwcSideKind mpwc_report_kind;

/* Collective. Joins the ranks' censuses. Returns the text on rank 0, and NULL on the others.
 * The inputs of a --merge may have been cut by a --top or --min-count of their own. */
char *mpwc_report_gather(const MpwcContext *context, const MpwcOutcome *outcome,
                         bool inputs_were_cut);
