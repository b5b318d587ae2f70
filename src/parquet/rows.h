/* Rows of a Parquet file as blocks of text, which any rank can parse without the module.
 *
 * A block is a sequence of entries: a size, a tag, and that many bytes. Sizes and tags are ASCII,
 * so that a block is UTF-8 if its strings are. A row never spans two blocks. */
#pragma once

#include "base/buffer.h"
#include "input/framing.h"

typedef enum {
    MPWC_ENTRY_ROW = ':',      /* starts a row, and holds its value for --by */
    MPWC_ENTRY_STRING = '"',   /* of that row; a line end follows, outside the size */
    MPWC_ENTRY_TOO_LONG = '!', /* stands for a row above MPWC_UNIT_LIMIT */
} MpwcEntryTag;

/* A size is written from its low end, six bits to a byte, each with this bit set. No tag has it. */
#define MPWC_ENTRY_DIGIT 0x40U

MPWC_INLINE void mpwc_entry_append(MpwcBuffer *block, MpwcEntryTag tag, MpwcBytes bytes)
{
    /* Eleven digits hold 64 bits. Then come the tag and the line end. */
    uint8_t *out = mpwc_buffer_reserve(block, bytes.size + 13);
    for (size_t rest = bytes.size; rest > 0; rest /= MPWC_ENTRY_DIGIT)
        *out++ = (uint8_t)(MPWC_ENTRY_DIGIT | rest % MPWC_ENTRY_DIGIT);
    *out++ = (uint8_t)tag;
    if (bytes.size > 0)
        out = mempcpy(out, bytes.data, bytes.size);
    *out = '\n';
    block->size = (size_t)(out - block->data) + (tag == MPWC_ENTRY_STRING);
}

/* For a stream of such blocks. */
MpwcFraming mpwc_parquet_framing(void);
