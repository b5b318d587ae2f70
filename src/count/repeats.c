#include "count/repeats.h"

#define BITS ((size_t)1 << 22)

void mpwc_repeats_clear(MpwcRepeats *repeats)
{
    g_free(repeats->seen);
    *repeats = (MpwcRepeats){0};
}

void mpwc_repeats_note(MpwcRepeats *repeats, MpwcBytes word)
{
    if (repeats->seen == NULL)
        repeats->seen = g_new0(uint64_t, BITS / 64);
    uint64_t bit = mpwc_bytes_hash(word, 0) % BITS;
    bool repeated = repeats->seen[bit / 64] >> bit % 64 & 1;
    repeats->seen[bit / 64] |= (uint64_t)1 << bit % 64;
    repeats->bits_set += !repeated;
    repeats->repeated += repeated;
    repeats->noted++;
}

bool mpwc_repeats_prevail(MpwcRepeats *repeats)
{
    bool prevail = repeats->repeated > repeats->noted / 2;
    /* One stretch of text that is like an earlier one says little of the rest. */
    repeats->noted -= repeats->noted / 4;
    repeats->repeated -= repeats->repeated / 4;
    /* Start again before chance hits could pass for repeats. */
    if (repeats->bits_set > BITS / 8)
        mpwc_repeats_clear(repeats);
    return prevail;
}
