/* The combiner: a rank's words and their counts, between drains.
 *
 * Words of up to MPWC_FLAT_WIDEST bytes sit in flat tables, one for each size class; longer ones
 * in a GHashTable. All hashes are seeded afresh, so no input is slow by design. */
#pragma once

#include "kernel/kernel.h"

typedef struct MpwcTable MpwcTable;

/* The table stays within `budget` bytes, give or take a batch. */
MpwcTable *mpwc_table_new(const MpwcKernel *kernel, MpwcCountMode mode, size_t budget);
void mpwc_table_free(MpwcTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcTable, mpwc_table_free)

/* Counts every word, copying the new ones. Fails only if a weighted count overflows. */
bool mpwc_table_add(MpwcTable *table, const MpwcBatch *words, GError **error);
/* The same, in MPWC_COUNT_WEIGHTED mode. An overflow may not show until a later call or drain. */
bool mpwc_table_add_records(MpwcTable *table, const MpwcRecord *records, size_t n, GError **error);

/* Whether the table should be drained before the next batch. */
bool mpwc_table_is_full(const MpwcTable *table);

/* Empties the table into the sink, in no order. `open_document` is the one that may have more
 * words to come, or 0: its share of each count comes out apart, with MPWC_DOCUMENT_TAG.
 * After a failure the table can only be freed. */
bool mpwc_table_drain(MpwcTable *table, uint64_t open_document, MpwcRecordSink sink,
                      GError **error);
