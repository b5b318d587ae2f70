/* What may surprise the user of a job that has succeeded, for the summary and the report. */
#pragma once

#include "context/context.h"

/* For rank 0. Returns the notes that the whole job's tally gives cause for, and then
 * context->notes. The array owns its strings. */
GPtrArray *mpwc_job_notes(const MpwcContext *context, const MpwcJobTally *tally);
