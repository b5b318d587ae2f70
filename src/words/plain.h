/* ICU's word boundaries for plain text, by table and many times faster. Plain text is ASCII, and
 * the letters of two bytes that behave just as `a` does and that NFC leaves alone: most of Latin,
 * Greek, Cyrillic and Arabic. */
#pragma once

#include "base/text.h"

#include <unicode/ubrk.h>

/* How much of a long token is split at a time, unless a word goes on. */
#define MPWC_PLAIN_BYTES (16 * MPWC_KIB)

/* The first character of three bytes. */
#define MPWC_PLAIN_END 0x800

typedef struct {
    uint8_t roles[256];
    bool letters[MPWC_PLAIN_END];
    union {
        uint32_t edges[MPWC_PLAIN_BYTES + 2];
        MpwcExtent extents[MPWC_PLAIN_BYTES / 2 + 1];
    };
} MpwcPlain;

/* ICU's versions differ on `@` and `:`, so the tables are asked of the one at hand. */
void mpwc_plain_learn(MpwcPlain *plain, UBreakIterator *breaks);

/* Of two bytes. */
bool mpwc_is_plain_letter(gunichar letter);

bool mpwc_is_plain(const MpwcPlain *plain, MpwcBytes token);

/* Takes a part off the front of plain text that is not empty, and gives its words. They last as
 * long as the text, and until the next call. *more says whether any text is left. */
MpwcBatch mpwc_plain_split(MpwcPlain *plain, MpwcBytes *text, bool *more);
