#include "count/seen.h"

#define WORDS_MOST ((size_t)1 << 15)
#define SLOTS      (2 * WORDS_MOST)
#define TEXT_BYTES MPWC_MIB

typedef struct {
    uint32_t start, size;
} Slot; /* free if the size is 0 */

struct MpwcSeen {
    uint64_t document, seed;
    size_t words, bytes;
    Slot slots[SLOTS];
    uint32_t taken[WORDS_MOST]; /* the slots that are not free */
    uint8_t text[TEXT_BYTES + MPWC_PADDING];
};

MpwcSeen *mpwc_seen_new(void)
{
    MpwcSeen *seen = g_new0(MpwcSeen, 1);
    seen->seed = g_random_int();
    return seen;
}

void mpwc_seen_free(MpwcSeen *seen)
{
    g_free(seen);
}

static void begin_document(MpwcSeen *seen, uint64_t document)
{
    for (size_t i = 0; i < seen->words; i++)
        seen->slots[seen->taken[i]].size = 0;
    seen->words = seen->bytes = 0;
    seen->document = document;
}

MpwcSighting mpwc_seen_add(MpwcSeen *seen, MpwcBytes word, uint64_t document)
{
    if (document != seen->document)
        begin_document(seen, document);
    size_t at = (mpwc_word_hash(word, seen->seed) >> 32) * SLOTS >> 32;
    for (; seen->slots[at].size > 0; at = (at + 1) % SLOTS) {
        const Slot slot = seen->slots[at];
        if (mpwc_bytes_equal(word, (MpwcBytes){seen->text + slot.start, slot.size}))
            return MPWC_SEEN_AGAIN;
    }
    if (seen->words == WORDS_MOST || word.size > TEXT_BYTES - seen->bytes)
        return MPWC_SEEN_NO_ROOM;
    mpwc_copy_padded(seen->text + seen->bytes, word.data, word.size);
    seen->slots[at] = (Slot){(uint32_t)seen->bytes, (uint32_t)word.size};
    seen->taken[seen->words++] = (uint32_t)at;
    seen->bytes += word.size;
    return MPWC_SEEN_FIRST;
}
