/* The strings that a parser has taken out of records, on their way into chunks. */
#pragma once

#include "base/buffer.h"
#include "base/text.h"

/* For a NUL where a format has no use for one. */
#define MPWC_NUL_ADVICE                                                                            \
    "a NUL is out of place; for UTF-16 without a byte order mark, give --encoding UTF-16LE or "    \
    "UTF-16BE"

/* Zeroed is ready. */
typedef struct {
    MpwcBuffer text;    /* of one or more records, with LF after each string */
    MpwcBuffer extents; /* an MpwcExtent for each string of the last of them; some may be empty */
    MpwcBuffer group;   /* that record's value for --by */
} MpwcStrings;

static inline void mpwc_strings_clear(MpwcStrings *strings)
{
    mpwc_buffer_clear(&strings->text);
    mpwc_buffer_clear(&strings->extents);
    mpwc_buffer_clear(&strings->group);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcStrings, mpwc_strings_clear)

/* Where the next string is to be written. There is padded room for all that `source` can hold, as
 * no format makes a string longer by decoding it. */
MPWC_INLINE uint8_t *mpwc_strings_reserve(MpwcStrings *strings, MpwcBytes source)
{
    return mpwc_buffer_reserve(&strings->text, source.size + 1);
}

/* Keeps the string that was written there. */
MPWC_INLINE void mpwc_strings_keep(MpwcStrings *strings, uint8_t *end)
{
    const MpwcExtent extent = {(uint32_t)strings->text.size, (uint32_t)(end - strings->text.data)};
    if (extent.end == extent.start)
        return;
    memcpy(mpwc_buffer_reserve(&strings->extents, sizeof extent), &extent, sizeof extent);
    strings->extents.size += sizeof extent;
    *end = '\n';
    strings->text.size = extent.end + 1;
}
