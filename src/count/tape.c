#include "count/tape.h"

#include "base/pages.h"

/* A batch is this, its extents and its text, and is filled up to the alignment of an extent. */
typedef struct {
    uint32_t words, text_bytes;
} Header;

typedef struct {
    uint16_t start, end;
} ShortExtent;
_Static_assert(sizeof(ShortExtent) == MPWC_TAPE_WORD_BYTES, "as the header says");

struct MpwcTape {
    size_t budget, size, played;
    uint64_t words;
    bool whole;
    MpwcPages pages;
    MpwcExtent extents[MPWC_BATCH_WORDS];
};

MpwcTape *mpwc_tape_new(size_t budget)
{
    MpwcTape *tape = g_new0(MpwcTape, 1);
    tape->budget = budget;
    tape->whole = budget > 0;
    return tape;
}

void mpwc_tape_free(MpwcTape *tape)
{
    mpwc_pages_clear(&tape->pages);
    g_free(tape);
}

static bool is_short(Header header)
{
    return header.text_bytes <= UINT16_MAX;
}

static size_t text_offset(Header header)
{
    return sizeof header +
           header.words * (is_short(header) ? sizeof(ShortExtent) : sizeof(MpwcExtent));
}

static size_t batch_bytes(Header header)
{
    const size_t bytes = text_offset(header) + header.text_bytes;
    return bytes + -bytes % _Alignof(MpwcExtent);
}

void mpwc_tape_record(MpwcTape *tape, const MpwcBatch *words)
{
    const MpwcExtent *extents = words->extents;
    Header header = {(uint32_t)words->n};
    if (!tape->whole || header.words == 0)
        return;
    for (size_t i = 0; i < header.words; i++)
        header.text_bytes = MAX(header.text_bytes, extents[i].end);
    const size_t size = tape->size + batch_bytes(header);
    if (size > tape->budget) {
        mpwc_pages_clear(&tape->pages);
        tape->whole = false;
        tape->words = tape->size = 0;
        return;
    }
    mpwc_pages_reserve(&tape->pages, size + MPWC_PADDING);
    uint8_t *to = tape->pages.data + tape->size;
    memcpy(to, &header, sizeof header);
    if (is_short(header)) {
        ShortExtent *packed = (void *)(to + sizeof header);
        for (size_t i = 0; i < header.words; i++)
            packed[i] = (ShortExtent){(uint16_t)extents[i].start, (uint16_t)extents[i].end};
    } else {
        memcpy(to + sizeof header, extents, header.words * sizeof *extents);
    }
    memcpy(to + text_offset(header), words->text, header.text_bytes);
    tape->size = size;
    tape->words += header.words;
}

bool mpwc_tape_is_whole(const MpwcTape *tape)
{
    return tape->whole;
}

size_t mpwc_tape_bytes(const MpwcTape *tape)
{
    return tape->size;
}

uint64_t mpwc_tape_words(const MpwcTape *tape)
{
    return tape->words;
}

MpwcBatch mpwc_tape_play(MpwcTape *tape)
{
    if (tape->played == tape->size)
        return (MpwcBatch){0};
    const uint8_t *from = tape->pages.data + tape->played;
    Header header;
    memcpy(&header, from, sizeof header);
    tape->played += batch_bytes(header);
    const void *stored = from + sizeof header;
    const ShortExtent *packed = stored;
    for (size_t i = 0, n = is_short(header) ? header.words : 0; i < n; i++)
        tape->extents[i] = (MpwcExtent){packed[i].start, packed[i].end};
    return (MpwcBatch){from + text_offset(header), is_short(header) ? tape->extents : stored, NULL,
                       header.words};
}
