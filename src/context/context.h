/* What every phase of a job is given. It does not change, but for what it points to. */
#pragma once

#include "base/key.h"
#include "cli/progress.h"
#include "comm/mail.h"
#include "context/figures.h"
#include "context/resources.h"
#include "plan/manifest.h"
#include "report/census.h"
#include "result/layout.h"

typedef struct {
    const MpwcOptions *options;
    MpwcComm *comm;
    MpwcMail *mail;
    uint32_t rank, ranks, parts;
    const MpwcKernel *kernel;
    MpwcBudgets budgets;
    char *temp_dir;
    MpwcSkipped *skipped; /* NULL without --keep-going */
    MpwcFigures *figures;
    MpwcCensus *census; /* of this rank's totals; NULL without --report */
    MpwcProgress *progress;
    GPtrArray *notes;       /* owns its strings; rank 0 prints its own after the summary */
    MpwcKeyShape *keys;     /* --merge learns it from its inputs, in mpwc_destination_try() */
    MpwcManifest *manifest; /* what the counts mean; only on rank 0, and from then on */
    GChecksum *only;        /* of the --only list, once that is loaded */
} MpwcContext;

/* Collective; NULL on all ranks or on none. Borrows the options and the comm. */
MPWC_CHECKED MpwcContext *mpwc_context_new(const MpwcOptions *options, MpwcComm *comm,
                                           int64_t started, GError **error);
void mpwc_context_free(MpwcContext *context);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcContext, mpwc_context_free)

/* This rank's balance. */
static inline uint64_t *mpwc_account(const MpwcContext *context, MpwcAccount account)
{
    return &context->figures->tally.read.ledger.balance[account];
}

/* Where totals are put in order afterwards: whether they are summed in word order, which is most of
 * that work. Several ranks need hash order, for a fair sample; for --top it is cheaper, unless
 * that must see one group after another. */
static inline bool mpwc_sums_in_word_order(const MpwcContext *context)
{
    return context->options->top > 0 ? context->keys->grouped : context->ranks == 1;
}

/* The documents of --once-per line. One job may have both, as WET files are known by content. */
typedef enum {
    MPWC_DOCUMENTS_LINES,
    MPWC_DOCUMENTS_RECORDS,
    MPWC_DOCUMENTS_KINDS,
} MpwcDocumentKind;

/* Each kind on each rank has a range of numbers to itself, which starts here. */
static inline uint64_t mpwc_first_document(const MpwcContext *context, MpwcDocumentKind kind)
{
    const uint64_t range = (MPWC_DOCUMENT_TAG - 1) / context->ranks / MPWC_DOCUMENTS_KINDS;
    return range * ((uint64_t)context->rank * MPWC_DOCUMENTS_KINDS + kind) + 1;
}
