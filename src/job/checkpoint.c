#include "job/checkpoint.h"

#include "job/audit.h"

MpwcCheckpoint mpwc_checkpoint(const MpwcContext *context, MpwcInspector *inspector)
{
    return (MpwcCheckpoint){context, inspector, context->figures->tally,
                            mpwc_skipped_mark(context->skipped), context->notes->len};
}

bool mpwc_checkpoint_restore(const MpwcCheckpoint *checkpoint, GError **error)
{
    const MpwcContext *context = checkpoint->context;
    const MpwcJobTally all = mpwc_figures_sum(context->figures, context->comm);
    MpwcJobTally *tally = &context->figures->tally;
    const MpwcJobTally spent = *tally;
    *tally = checkpoint->tally;
    tally->spilled_bytes = spent.spilled_bytes;
    tally->shuffled_bytes = spent.shuffled_bytes;
    if (context->census != NULL)
        memset(context->census, 0, sizeof *context->census);
    mpwc_inspector_restart(checkpoint->inspector);
    g_ptr_array_set_size(context->notes, (gint)checkpoint->notes);
    return mpwc_comm_agree(context->comm,
                           mpwc_audit(&all.read.ledger, error) &&
                               mpwc_skipped_rewind(context->skipped, checkpoint->skipped, error),
                           error);
}
