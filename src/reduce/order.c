#include "reduce/order.h"

#include "base/key.h"

#define LARGE_COUNT_BYTES (1 + sizeof(uint64_t))

void mpwc_partition(const MpwcKernel *kernel, uint32_t parts, const MpwcRecord *records, size_t n,
                    uint32_t *part_of)
{
    kernel->hadoop_hash(records, n, part_of);
    /* The remainder is the fraction of hash / parts, times parts: exact for 32-bit numbers (Lemire,
     * Kaser and Kurz, "Faster remainder by direct computation"). */
    const uint64_t reciprocal = UINT64_MAX / parts + 1;
    for (size_t i = 0; i < n; i++)
        part_of[i] =
            (uint32_t)(__extension__(unsigned __int128)(reciprocal * part_of[i]) * parts >> 64);
}

void mpwc_order_majors(const MpwcOrder *order, const MpwcRecord *records, size_t n,
                       uint64_t *majors)
{
    uint32_t parts[MPWC_RECORD_BATCH];
    switch (order->kind) {
    case MPWC_BY_WORD:
        memset(majors, 0, n * sizeof *majors);
        break;
    case MPWC_BY_PART:
        mpwc_partition(order->kernel, order->parts, records, n, parts);
        for (size_t i = 0; i < n; i++)
            majors[i] = parts[i];
        break;
    case MPWC_BY_COUNT:
    case MPWC_BY_GROUP_COUNT:
        for (size_t i = 0; i < n; i++)
            majors[i] = ~records[i].count;
        break;
    case MPWC_BY_HASH:
        for (size_t i = 0; i < n; i++)
            majors[i] = mpwc_word_hash(records[i].word, 0) >> 32;
        break;
    }
}

/* The bytes that the major takes in a key, for the orders in which that is fixed. */
static size_t major_bytes(const MpwcOrder *order)
{
    return order->kind == MPWC_BY_PART ? (g_bit_storage(order->parts - 1) + 7) / 8
                                       : sizeof(uint32_t);
}

/* Stores the last `size` bytes of a number, highest first, in padded room. */
MPWC_INLINE uint8_t *store_number(uint8_t *to, uint64_t number, size_t size)
{
    number = GUINT64_TO_BE(number << (64 - 8 * size));
    memcpy(to, &number, sizeof number);
    return to + size;
}

static size_t key_bytes(const MpwcRecord *records, size_t n)
{
    size_t bytes = 0;
    for (size_t i = 0; i < n; i++)
        bytes += records[i].word.size;
    return bytes;
}

void mpwc_order_make_keys(const MpwcOrder *order, const MpwcRecord *records, size_t n,
                          MpwcBuffer *text, MpwcRecord *keyed)
{
    uint64_t majors[MPWC_RECORD_BATCH];
    mpwc_order_majors(order, records, n, majors);
    uint8_t *to = mpwc_buffer_reserve(text, key_bytes(records, n) + n * LARGE_COUNT_BYTES);
    const bool grouped = order->kind == MPWC_BY_GROUP_COUNT;
    const bool by_count = grouped || order->kind == MPWC_BY_COUNT;
    const size_t size = by_count ? 1 : major_bytes(order);
    for (size_t i = 0; i < n; i++) {
        MpwcRecord record = records[i];
        uint8_t *key = to;
        if (grouped) {
            const MpwcBytes group = mpwc_key_group(record.word);
            mpwc_copy_padded(to, group.data, group.size);
            to += group.size;
            record.word = mpwc_bytes_after(record.word, group.size);
        }
        if (by_count && G_UNLIKELY(record.count >= UINT8_MAX)) {
            *to = MPWC_LARGE_COUNT;
            to = store_number(to + 1, majors[i], sizeof *majors);
        } else {
            to = store_number(to, majors[i], size);
        }
        mpwc_copy_padded(to, record.word.data, record.word.size);
        to += record.word.size;
        keyed[i] = (MpwcRecord){{key, (size_t)(to - key)}, record.count};
    }
}

MPWC_INLINE MpwcBytes after_count(MpwcBytes key)
{
    return mpwc_bytes_after(key, key.data[0] == MPWC_LARGE_COUNT ? LARGE_COUNT_BYTES : 1);
}

void mpwc_order_strip_keys(const MpwcOrder *order, MpwcRecord *records, size_t n, MpwcBuffer *text)
{
    if (order->kind == MPWC_BY_GROUP_COUNT) {
        uint8_t *to = mpwc_buffer_reserve(text, key_bytes(records, n));
        for (size_t i = 0; i < n; i++) {
            const MpwcBytes key = records[i].word, group = mpwc_key_group(key);
            records[i].word =
                mpwc_key_join(group, after_count(mpwc_bytes_after(key, group.size)), to);
            to += records[i].word.size;
        }
        return;
    }
    const size_t fixed = major_bytes(order);
    for (size_t i = 0; order->kind != MPWC_BY_WORD && i < n; i++) {
        const MpwcBytes key = records[i].word;
        records[i].word =
            order->kind == MPWC_BY_COUNT ? after_count(key) : mpwc_bytes_after(key, fixed);
    }
}
