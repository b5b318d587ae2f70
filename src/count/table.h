/* A rank's words and their counts, between drains.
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
MPWC_CHECKED bool mpwc_table_add(MpwcTable *table, const MpwcBatch *words, GError **error);
/* The same, in MPWC_COUNT_WEIGHTED mode. An overflow may not show until a later call or drain. */
MPWC_CHECKED bool mpwc_table_add_records(MpwcTable *table, const MpwcRecord *records, size_t n,
                                         GError **error);

/* Whether the table should be drained before the next batch. */
bool mpwc_table_is_full(const MpwcTable *table);

/* Nothing may be added during a drain, which lasts until all has been taken. */
MPWC_CHECKED bool mpwc_table_start_drain(MpwcTable *table, GError **error);
bool mpwc_table_is_draining(const MpwcTable *table);

/* One step of a drain. Gives up to `most` words, perhaps none, in no order and good until the next
 * call; and each one's last document, unless `documents` is NULL. `most` is a power of two from 2
 * to MPWC_RECORD_BATCH. */
size_t mpwc_table_take(MpwcTable *table, MpwcRecord *records, uint64_t *documents, size_t most);

/* Gives the sink some `wanted` of the words in the flat tables, chosen fairly, and keeps them. */
MPWC_CHECKED bool mpwc_table_sample(MpwcTable *table, size_t wanted, MpwcRecordSink sink,
                                    GError **error);

/* How many words were not in the table when they were added. Not during a drain. */
uint64_t mpwc_table_newcomers(const MpwcTable *table);

/* For the audit: the counts added less those taken. Always 0 for MPWC_COUNT_ONCE, where only the
 * table can tell what a word adds. */
uint64_t mpwc_table_balance(const MpwcTable *table);
