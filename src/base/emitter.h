/* Collects single records into batches for a sink. Flush it at the end. */
#pragma once

#include "base/record.h"

typedef struct {
    MpwcRecordSink sink;
    size_t n;
    MpwcRecord records[MPWC_RECORD_BATCH];
    size_t used;
    uint8_t copies[16 * MPWC_KIB + MPWC_PADDING];
} MpwcEmitter;

static inline void mpwc_emitter_init(MpwcEmitter *emitter, MpwcRecordSink sink)
{
    emitter->sink = sink;
    emitter->n = emitter->used = 0;
}

static inline MPWC_CHECKED bool mpwc_emitter_flush(MpwcEmitter *emitter, GError **error)
{
    size_t n = emitter->n;
    emitter->n = emitter->used = 0;
    return n == 0 || emitter->sink.take(emitter->sink.self, emitter->records, n, error);
}

/* The word must last until the next flush. */
MPWC_INLINE MPWC_CHECKED bool mpwc_emit(MpwcEmitter *emitter, MpwcBytes word, uint64_t count,
                                        GError **error)
{
    emitter->records[emitter->n++] = (MpwcRecord){word, count};
    return emitter->n < MPWC_RECORD_BATCH || mpwc_emitter_flush(emitter, error);
}

/* The word need only last for the call. */
MPWC_INLINE MPWC_CHECKED bool mpwc_emit_copy(MpwcEmitter *emitter, MpwcBytes word, uint64_t count,
                                             GError **error)
{
    if (G_UNLIKELY(emitter->used + word.size + MPWC_PADDING > sizeof emitter->copies))
        return mpwc_emit(emitter, word, count, error) && mpwc_emitter_flush(emitter, error);
    uint8_t *copy = emitter->copies + emitter->used;
    mpwc_copy_padded(copy, word.data, word.size);
    emitter->used += word.size;
    return mpwc_emit(emitter, (MpwcBytes){copy, word.size}, count, error);
}
