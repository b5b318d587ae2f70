#include "job/checkpoint.h"

#include "job/audit.h"

MpwcCheckpoint mpwc_checkpoint(const MpwcContext *context, MpwcInspector *inspector)
{
    return (MpwcCheckpoint){context, inspector, context->figures->totals,
                            mpwc_skipped_mark(context->skipped), context->notes->len};
}

bool mpwc_checkpoint_restore(const MpwcCheckpoint *checkpoint, GError **error)
{
    const MpwcContext *context = checkpoint->context;
    const MpwcTotals all = mpwc_figures_sum(context->figures, context->comm);
    MpwcTotals *totals = &context->figures->totals;
    const MpwcTotals spent = *totals;
    *totals = checkpoint->totals;
    totals->spilled_bytes = spent.spilled_bytes;
    totals->shuffled_bytes = spent.shuffled_bytes;
    if (context->census != NULL)
        memset(context->census, 0, sizeof *context->census);
    mpwc_inspector_restart(checkpoint->inspector);
    g_ptr_array_set_size(context->notes, (gint)checkpoint->notes);
    return mpwc_comm_agree(context->comm,
                           mpwc_audit(&all.read.ledger, error) &&
                               mpwc_skipped_rewind(context->skipped, checkpoint->skipped, error),
                           error);
}
