/* A word and its count: what flows from the combiner to the part files.
 *
 * Stages hand each other arrays of MpwcRecord. In the shuffle, the sorter and spill files a record
 * is encoded as its size and count, a byte each, and then the word. If either needs more, the
 * header is a zero byte, 4 bytes of size and 8 of count. All ranks share one byte order. */
#pragma once

#include "base/buffer.h"

typedef struct {
    MpwcBytes word; /* its key (base/key.h): padded, never empty, and without CR or LF */
    uint64_t count;
} MpwcRecord;

/* Under --once-per, a count with this bit stands for "once in the document whose number is in the
 * other bits". Such records let a document that was counted in several places count once. */
#define MPWC_DOCUMENT_TAG ((uint64_t)1 << 63)

/* The most records in one hand-over: few enough to stay in the first-level cache. */
#define MPWC_RECORD_BATCH ((size_t)128)

/* Takes 1 to MPWC_RECORD_BATCH records that last for the call.
 * Returning false, with *error set, ends the flow. */
typedef struct {
    MPWC_CHECKED bool (*take)(void *self, const MpwcRecord *records, size_t n, GError **error);
    void *self;
} MpwcRecordSink;

/* Of 1 to MPWC_RECORD_BATCH records, moves those it keeps to the front. Returns how many. */
typedef struct {
    size_t (*sift)(void *self, MpwcRecord *records, size_t n);
    void *self;
} MpwcSieve;

#define MPWC_HEADER_SHORT ((size_t)2)
#define MPWC_HEADER_LONG  ((size_t)13)

/* Writes the header, and returns the place for the word. */
MPWC_INLINE uint8_t *mpwc_record_encode_header(uint8_t *to, const MpwcRecord *record)
{
    uint32_t size = (uint32_t)record->word.size;
    uint64_t count = record->count;
    if (G_LIKELY((size | count) <= UINT8_MAX)) {
        to[0] = (uint8_t)size;
        to[1] = (uint8_t)count;
        return to + MPWC_HEADER_SHORT;
    }
    to[0] = 0;
    memcpy(to + 1, &size, sizeof size);
    memcpy(to + 1 + sizeof size, &count, sizeof count);
    return to + MPWC_HEADER_LONG;
}

/* `to` needs padded room for the word and MPWC_HEADER_LONG. Returns the end of the record. */
MPWC_INLINE uint8_t *mpwc_record_encode(uint8_t *to, const MpwcRecord *record)
{
    MpwcBytes word = record->word;
    to = mpwc_record_encode_header(to, record);
    mpwc_copy_padded(to, word.data, word.size);
    return to + word.size;
}

MPWC_INLINE MpwcRecord mpwc_record_decode(const uint8_t *from)
{
    if (G_LIKELY(from[0] != 0))
        return (MpwcRecord){{from + MPWC_HEADER_SHORT, from[0]}, from[1]};
    uint32_t size;
    uint64_t count;
    memcpy(&size, from + 1, sizeof size);
    memcpy(&count, from + 1 + sizeof size, sizeof count);
    return (MpwcRecord){{from + MPWC_HEADER_LONG, size}, count};
}

/* Takes a record off the front of padded bytes; false if they do not hold a whole one. */
MPWC_INLINE bool mpwc_record_next(MpwcBytes *encoded, MpwcRecord *record)
{
    if (encoded->size == 0)
        return false;
    *record = mpwc_record_decode(encoded->data);
    size_t size = (size_t)(record->word.data - encoded->data) + record->word.size;
    if (size > encoded->size)
        return false;
    *encoded = mpwc_bytes_after(*encoded, size);
    return true;
}

/* Appends them. */
void mpwc_records_encode(MpwcBuffer *to, const MpwcRecord *records, size_t n);

/* Fails because the word's count has passed 64 bits. */
bool mpwc_fail_overflow(MpwcBytes word, GError **error);
