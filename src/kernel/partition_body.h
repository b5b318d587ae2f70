/* Hadoop's hash of a word: h = 1, then h = 31 * h + b for each byte b, taken as signed.
 * Written as a sum of products with powers of 31, which compilers turn into vector code. */
#pragma once

#include "kernel/kernel.h"

#define HASH_STEP ((size_t)32)

#define P1(x)      ((x)*31U)
#define P4(x)      ((x)*923521U) /* 31 to the 4th */
#define P16(x)     P4(P4(P4(P4(x))))
#define DOWN_4(x)  P1(P1(P1(x))), P1(P1(x)), P1(x), (x)
#define DOWN_16(x) DOWN_4(P4(P4(P4(x)))), DOWN_4(P4(P4(x))), DOWN_4(P4(x)), DOWN_4(x)

/* 31 to the 32nd down to the 0th, then zeros, which cancel the bytes after a word's end. */
static const uint32_t powers[2 * HASH_STEP + 1] = {P16(P16(1U)), DOWN_16(P16(1U)), DOWN_16(1U)};

/* Takes in 1 to HASH_STEP padded bytes. */
MPWC_INLINE uint32_t hash_step(uint32_t hash, const uint8_t *bytes, size_t size)
{
    const uint32_t *power = powers + HASH_STEP - size;
    hash *= *power++;
#pragma GCC unroll 1
    for (size_t i = 0; i < HASH_STEP; i++)
        hash += (uint32_t)(int8_t)bytes[i] * power[i];
    return hash;
}

static void hadoop_hash(const MpwcRecord *records, size_t n, uint32_t *hashes)
{
    for (size_t i = 0; i < n; i++) {
        MpwcBytes word = records[i].word;
        uint32_t hash = 1;
        for (; word.size > HASH_STEP; word = mpwc_bytes_after(word, HASH_STEP))
            hash = hash_step(hash, word.data, HASH_STEP);
        hashes[i] = hash_step(hash, word.data, word.size) & INT32_MAX;
    }
}
