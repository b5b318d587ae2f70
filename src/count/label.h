/* A label is the number of a group or a document, as part of a key in the combiner's table.
 *
 * It has digits of seven bits with the top bit set, and then one without. So it needs no length,
 * holds no CR or LF, and is one byte for the first hundred numbers. Labels never leave count/. */
#pragma once

#include "base/bytes.h"

#define MPWC_LABEL_MARK  0x80U
#define MPWC_LABEL_LEAST 0x10U /* of last digits */
#define MPWC_LABEL_LASTS (MPWC_LABEL_MARK - MPWC_LABEL_LEAST)

/* Writes at most 10 bytes, and returns how many. */
static inline size_t mpwc_label_write(uint64_t number, uint8_t *to)
{
    size_t size = 0;
    for (uint64_t rest = number / MPWC_LABEL_LASTS; rest > 0; rest /= MPWC_LABEL_MARK)
        to[size++] = (uint8_t)(rest | MPWC_LABEL_MARK);
    to[size] = (uint8_t)(MPWC_LABEL_LEAST + number % MPWC_LABEL_LASTS);
    return size + 1;
}

/* Takes a label off the front of the bytes. */
MPWC_INLINE uint64_t mpwc_label_take(MpwcBytes *bytes)
{
    uint64_t rest = 0;
    size_t size = 0;
    for (uint64_t place = 1; bytes->data[size] >= MPWC_LABEL_MARK; place *= MPWC_LABEL_MARK)
        rest += place * (bytes->data[size++] - MPWC_LABEL_MARK);
    const uint64_t last = bytes->data[size] - MPWC_LABEL_LEAST;
    *bytes = mpwc_bytes_after(*bytes, size + 1);
    return rest * MPWC_LABEL_LASTS + last;
}
