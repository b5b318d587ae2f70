/* Notes that name an input: one that looks like JSON, one that looks wrapped, and one that is not
 * UTF-8. */
#pragma once

#include "context/context.h"
#include "input/block.h"

typedef struct MpwcInspector MpwcInspector;

/* Borrows the context. */
MpwcInspector *mpwc_inspector_new(const MpwcContext *context);
void mpwc_inspector_free(MpwcInspector *inspector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcInspector, mpwc_inspector_free)

/* Forgets what it has seen, as the input is to be read again. */
void mpwc_inspector_restart(MpwcInspector *inspector);

/* For each block, on any one rank, before it is parsed. */
void mpwc_inspect_block(MpwcInspector *inspector, const MpwcBlock *block);

/* For each padded chunk of a block's text that is counted. Past a rank's first MiB, it looks at
 * only a few hundred bytes of it. */
void mpwc_inspect_text(MpwcInspector *inspector, const MpwcBlock *block, MpwcBytes text);

/* Collective. Adds the notes to rank 0's context->notes. `tally` is the whole job's. It may read
 * inputs again, so it comes before the commit, which may replace some. */
void mpwc_inspector_conclude(MpwcInspector *inspector, const MpwcJobTally *tally);
