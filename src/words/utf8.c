#include "words/utf8.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

/* ICU's macros mix signed and unsigned code points. */
#pragma GCC diagnostic ignored "-Wsign-conversion"

#define ESCAPE_BASE 0xDC00

bool mpwc_is_utf8(const MpwcKernel *kernel, MpwcBytes text)
{
    uint64_t traits[MPWC_TRAITS] = {0};
    kernel->count_traits(&(MpwcRecord){text, 1}, 1, traits);
    return traits[MPWC_TRAIT_INVALID] == 0;
}

/* How many bytes Hadoop takes for the sequence at the start of `text`, and whether they are good.
 */
static size_t measure_sequence(MpwcBytes text, bool *valid)
{
    uint8_t lead = text.data[0];
    *valid = lead < 0x80;
    if (lead < 0xC2 || lead > 0xF4)
        return 1;
    size_t wanted = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0), taken = 1;
    uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xF4 ? 0x8F : 0xBF;
    while (taken < MIN(wanted, text.size) && text.data[taken] >= low && text.data[taken] <= high) {
        taken++;
        low = 0x80;
        high = 0xBF;
    }
    /* A surrogate is taken whole, and replaced once. */
    *valid = taken == wanted && !(lead == 0xED && text.data[1] >= 0xA0);
    return taken;
}

size_t mpwc_utf8_span(MpwcBytes text, size_t *bad)
{
    size_t good = 0;
    while (good < text.size) {
        if (text.data[good] < 0x80 && text.size - good >= sizeof(MpwcLane)) {
            const MpwcLane high = mpwc_lane_load(text.data + good) & 0x80;
            good += mpwc_lane_any(high) ? mpwc_lane_first(high) : sizeof(MpwcLane);
            continue;
        }
        bool valid;
        *bad = measure_sequence(mpwc_bytes_after(text, good), &valid);
        if (!valid)
            return good;
        good += *bad;
    }
    *bad = 0;
    return good;
}

void mpwc_utf8_repair(MpwcBytes text, MpwcBuffer *to)
{
    size_t bad;
    do {
        const size_t good = mpwc_utf8_span(text, &bad);
        static const uint8_t replacement[] = {0xEF, 0xBF, 0xBD};
        uint8_t *end = mpwc_buffer_reserve(to, good + sizeof replacement);
        if (good > 0)
            memcpy(end, text.data, good);
        memcpy(end + good, replacement, sizeof replacement);
        to->size += good + (bad > 0 ? sizeof replacement : 0);
        text = mpwc_bytes_after(text, good + bad);
    } while (bad > 0);
}

UChar32 mpwc_utf8_next(MpwcBytes text, size_t *at)
{
    size_t end = *at;
    UChar32 c;
    U8_NEXT(text.data, end, text.size, c);
    if (c < 0)
        return ESCAPE_BASE + text.data[(*at)++];
    *at = end;
    return c;
}

void mpwc_utf8_narrow(const UChar *units, size_t n, MpwcBuffer *to)
{
    uint8_t *bytes = mpwc_buffer_reserve(to, 3 * n);
    size_t size = 0;
    for (size_t at = 0; at < n;) {
        UChar32 c;
        U16_NEXT(units, at, n, c);
        if (U_IS_SURROGATE(c))
            bytes[size++] = (uint8_t)c;
        else
            U8_APPEND_UNSAFE(bytes, size, c);
    }
    to->size += size;
}
