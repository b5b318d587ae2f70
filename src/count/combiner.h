/* The combiner: sums a rank's words until its table is full, and is then drained, a batch at a
 * time. Tokens whose refinement can wait are refined on the way out, once each. Where most words
 * are new, those go out at once, as a small drain of their own: see gate.h. */
#pragma once

#include "count/table.h"
#include "words/words.h"

typedef struct {
    const MpwcKernel *kernel;
    MpwcWords *words; /* borrowed */
    MpwcCountMode mode;
    bool splits_tokens; /* refining may make several words of one */
    size_t budget;
    bool grouped;        /* keys have groups, as those of added records do already */
    bool repairs_groups; /* --invalid-utf8 replace */
    bool awaits_sample;  /* mpwc_combiner_sample() will be called */
} MpwcCombinerConfig;

typedef struct MpwcCombiner MpwcCombiner;

MpwcCombiner *mpwc_combiner_new(const MpwcCombinerConfig *config);
void mpwc_combiner_free(MpwcCombiner *combiner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcCombiner, mpwc_combiner_free)

/* The next five are not to be called while it is draining. */

/* Says that the words to come are of a document that other ranks may count parts of. */
void mpwc_combiner_share(MpwcCombiner *combiner, uint64_t document);
/* Names the group of the next batch of words, if the combiner is grouped. */
MPWC_CHECKED bool mpwc_combiner_enter(MpwcCombiner *combiner, MpwcBytes group, GError **error);
/* As for a table. Either may start a drain, and the text of `words` must outlast that. */
MPWC_CHECKED bool mpwc_combiner_add(MpwcCombiner *combiner, const MpwcBatch *words, GError **error);
MPWC_CHECKED bool mpwc_combiner_add_records(MpwcCombiner *combiner, const MpwcRecord *records,
                                            size_t n, GError **error);
/* Starts the last drain. */
MPWC_CHECKED bool mpwc_combiner_finish(MpwcCombiner *combiner, GError **error);

bool mpwc_combiner_is_draining(const MpwcCombiner *combiner);

/* One step of a drain. Gives *n records, perhaps none, in no order and good until the next call. */
MPWC_CHECKED bool mpwc_combiner_take(MpwcCombiner *combiner, MpwcRecord records[MPWC_RECORD_BATCH],
                                     size_t *n, GError **error);

/* Before the first step of the first drain: gives the sink some `wanted` of the words, chosen
 * fairly, and leaves them where they are. */
MPWC_CHECKED bool mpwc_combiner_sample(MpwcCombiner *combiner, size_t wanted, MpwcRecordSink sink,
                                       GError **error);

/* As mpwc_table_balance(). */
uint64_t mpwc_combiner_balance(const MpwcCombiner *combiner);
