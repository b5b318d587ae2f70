/* The bytes by which the start of a file shows its format. */
#pragma once

#include "base/bytes.h"

typedef struct {
    const char *pattern; /* '?' stands for any byte */
    size_t size, offset;
} MpwcSignature;

// clang-format off
#define MPWC_SIGNATURE_AT(offset, literal) {(literal), sizeof(literal) - 1, (offset)}
// clang-format on
#define MPWC_SIGNATURE(literal) MPWC_SIGNATURE_AT(0, literal)

static inline bool mpwc_signature_matches(const MpwcSignature *signature, MpwcBytes head)
{
    if (head.size < signature->offset + signature->size)
        return false;
    for (size_t i = 0; i < signature->size; i++) {
        uint8_t expected = (uint8_t)signature->pattern[i];
        if (expected != '?' && expected != head.data[signature->offset + i])
            return false;
    }
    return true;
}
