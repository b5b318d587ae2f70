/* What every phase of a job is given. It does not change, but for what it points to. */
#pragma once

#include "job/figures.h"
#include "job/resources.h"

typedef struct {
    const MpwcOptions *options;
    MpwcComm *comm;
    uint32_t rank, ranks, parts;
    const MpwcKernel *kernel;
    MpwcBudgets budgets;
    const char *temp_dir;
    MpwcSkipped *skipped; /* NULL without --keep-going */
    MpwcFigures *figures;
    GPtrArray *notes; /* owns its strings; rank 0 prints its own after the summary */
} MpwcContext;

/* Numbers for this rank's lines and records start here, as documents. */
static inline uint64_t mpwc_first_document(const MpwcContext *context)
{
    return (MPWC_DOCUMENT_TAG - 1) / context->ranks * context->rank + 1;
}
