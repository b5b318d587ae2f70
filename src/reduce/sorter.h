/* The reducer: takes records in any order, and gives them back sorted and summed. Past its budget
 * it spills sorted runs, and merges them in as many passes as it takes. */
#pragma once

#include "reduce/order.h"
#include "shuffle/exchange.h"

typedef struct {
    MpwcOrder order;
    bool tagged; /* whether counts may carry MPWC_DOCUMENT_TAG */
    size_t budget;
    const char *temp_dir; /* borrowed */
} MpwcSorterConfig;

typedef struct MpwcSorter MpwcSorter;

MpwcSorter *mpwc_sorter_new(const MpwcSorterConfig *config);
void mpwc_sorter_free(MpwcSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcSorter, mpwc_sorter_free)

/* The way in. Records are copied. */
MpwcInbox mpwc_sorter_inbox(MpwcSorter *sorter);

/* Gives the sink each word once, with its total, in order. May be called again, also after the
 * sink has cut it short; but nothing more may be added. */
bool mpwc_sorter_read(MpwcSorter *sorter, MpwcRecordSink sink, GError **error);

/* The records held, in memory and on disk: at least as many as a read gives. */
uint64_t mpwc_sorter_records(const MpwcSorter *sorter);
uint64_t mpwc_sorter_spilled_bytes(const MpwcSorter *sorter);
