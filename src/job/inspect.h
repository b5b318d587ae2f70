/* Notes that name an input: one that looks like JSON Lines, one that looks wrapped, and one that is
 * not UTF-8. */
#pragma once

#include "input/block.h"
#include "job/context.h"

typedef struct MpwcInspector MpwcInspector;

/* Borrows the context. */
MpwcInspector *mpwc_inspector_new(const MpwcContext *context);
void mpwc_inspector_free(MpwcInspector *inspector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcInspector, mpwc_inspector_free)

/* Forgets what it has seen, as the input is to be read again. */
void mpwc_inspector_restart(MpwcInspector *inspector);

/* For each block of an input's text, on any one rank, after decoding and before any parsing. `text`
 * is padded, cut between words, and without the byte order mark. `file` is the input's place in the
 * listing. Past a rank's first MiB, it looks at only a few hundred bytes of a block. */
void mpwc_inspect(MpwcInspector *inspector, const char *path, uint64_t file, bool at_file_start,
                  MpwcBytes text);

/* Besides, for each block of plain text. */
void mpwc_inspect_plain(MpwcInspector *inspector, const MpwcBlock *block);

/* Collective. Adds the notes to rank 0's context->notes. `totals` are the whole job's. It may read
 * inputs again, so it comes before the commit, which may replace some. */
void mpwc_inspector_conclude(MpwcInspector *inspector, const MpwcTotals *totals);
