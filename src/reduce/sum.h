/* Adds up the records of one word after another, and emits the totals. */
#pragma once

#include "base/emitter.h"

typedef enum {
    MPWC_TAGS_NONE,   /* counts use all 64 bits */
    MPWC_TAGS_KEEP,   /* more records are to come: pass on each MPWC_DOCUMENT_TAG, once */
    MPWC_TAGS_SETTLE, /* add 1 for each different tag */
} MpwcTagRule;

/* Set `rule` and `out.sink`, and zero the rest. */
typedef struct {
    MpwcTagRule rule;
    uint64_t total;
    bool overflowed;
    MpwcBuffer tags;
    MpwcEmitter out;
} MpwcSum;

void mpwc_sum_clear(MpwcSum *sum);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcSum, mpwc_sum_clear)

MPWC_INLINE bool mpwc_sum_is_tag(const MpwcSum *sum, uint64_t count)
{
    return G_UNLIKELY(count >= MPWC_DOCUMENT_TAG) && sum->rule != MPWC_TAGS_NONE;
}

MPWC_INLINE void mpwc_sum_add(MpwcSum *sum, uint64_t count)
{
    if (mpwc_sum_is_tag(sum, count))
        mpwc_buffer_append(&sum->tags, &count, sizeof count);
    else
        sum->overflowed |= __builtin_add_overflow(sum->total, count, &sum->total);
}

/* Emits what was added, under a copy of the word, and starts again from zero. */
bool mpwc_sum_emit(MpwcSum *sum, MpwcBytes word, GError **error);
