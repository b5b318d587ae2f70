/* The reducer: takes records in any order, and gives them back sorted and summed. Past its budget
 * it spills sorted runs, and merges them in as many passes as it takes.
 *
 * The caller drives: no call takes more than a few milliseconds, or than a few copies of one word.
 * After an error, a sorter can only be freed. */
#pragma once

#include "reduce/order.h"

typedef struct MpwcSorter MpwcSorter;

typedef struct {
    MpwcOrder order;
    bool tagged; /* whether counts may carry MPWC_DOCUMENT_TAG */
    size_t budget;
    const char *temp_dir; /* borrowed */
    /* For MPWC_BY_COUNT: the words will be added in word order, so most need no sorting. */
    bool presorted;
    /* If not NULL, the new sorter fills the memory that this one releases in its last pass. Either
     * may be freed first. */
    MpwcSorter *donor;
} MpwcSorterConfig;

MpwcSorter *mpwc_sorter_new(const MpwcSorterConfig *config);
void mpwc_sorter_free(MpwcSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcSorter, mpwc_sorter_free)

/* Copies up to MPWC_RECORD_BATCH records, without I/O. A full sorter takes a few batches more; one
 * that is in the middle of a spill, or has been rewound, takes none. */
void mpwc_sorter_add(MpwcSorter *sorter, const MpwcRecord *records, size_t n);

/* The share of the budget in use. At 1, the caller must spill. */
double mpwc_sorter_fullness(const MpwcSorter *sorter);

/* Takes one step of a spill, which may begin at any fullness. Call it until it sets *done. */
MPWC_CHECKED bool mpwc_sorter_spill(MpwcSorter *sorter, bool *done, GError **error);

/* Ends adding, and starts a pass over the records. Passes may be abandoned and repeated, until the
 * `last`, which releases memory as it goes. */
void mpwc_sorter_rewind(MpwcSorter *sorter, bool last);

/* Gives the pass's next *n words, each once and with its total, in order. They are padded, and last
 * until the next call. *n may be 0 at any step, and is 0 when *done is set. */
MPWC_CHECKED bool mpwc_sorter_next(MpwcSorter *sorter, MpwcRecord records[MPWC_RECORD_BATCH],
                                   size_t *n, bool *done, GError **error);

/* After a complete pass: the tagged records that it and the spills dropped as repeats. With a tag
 * taken as 1, the counts added equal the counts read plus this, modulo 2^64. */
uint64_t mpwc_sorter_repeated_tags(const MpwcSorter *sorter);

/* The records held, in memory and on disk, before the last pass: at least as many as it gives. */
uint64_t mpwc_sorter_records(const MpwcSorter *sorter);
uint64_t mpwc_sorter_spilled_bytes(const MpwcSorter *sorter);
