/* --once-per, for documents that are not counted in one table between two drains.
 *
 * The table counts a word once by remembering its last document. That fails for a "shared"
 * document: one that is divided among ranks, or was open during a drain. Its words go into the
 * table with the document's label (count/label.h), and come out with MPWC_DOCUMENT_TAG for the
 * reducer to settle. */
#pragma once

#include "count/table.h"

/* Zeroed is ready. */
typedef struct {
    uint64_t open, shared;
    MpwcBuffer keys;
} MpwcDocuments;

void mpwc_documents_clear(MpwcDocuments *documents);

/* Says that the words to come are of a document that other ranks may count parts of. */
void mpwc_documents_share(MpwcDocuments *documents, uint64_t document);

/* In place of mpwc_table_add() and mpwc_table_take(), for a table in MPWC_COUNT_ONCE mode. */
MPWC_CHECKED bool mpwc_documents_add(MpwcDocuments *documents, MpwcTable *table,
                                     const MpwcBatch *words, GError **error);
size_t mpwc_documents_take(MpwcDocuments *documents, MpwcTable *table,
                           MpwcRecord records[MPWC_RECORD_BATCH]);
