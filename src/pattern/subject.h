/* The text that patterns search: UTF-8, with a stand-in for each sequence that is not.
 *
 * Java sees such a sequence as U+FFFD, and mpwc keeps its bytes unless they are deleted. A stand-in
 * holds those bytes, and is as long as U+FFFD: a first byte that UTF-8 never has, and two that
 * continue it. So a place in a line is the same place in the subject that PCRE2 is given. */
#pragma once

#include "base/buffer.h"
#include "pattern/unicode.h"

#define MPWC_STAND_IN_FIRST 0xF8
#define MPWC_STAND_IN_BYTES 3
#define MPWC_REPLACEMENT    0xFFFD

/* Each of these appends to `to`. */

/* `bad` is what Hadoop would replace with one U+FFFD. */
void mpwc_stand_in(MpwcBytes bad, MpwcBuffer *to);
/* The padded text, with the bytes that its stand-ins hold. */
void mpwc_stand_ins_restore(MpwcBytes text, MpwcBuffer *to);
/* The padded line, with U+FFFD for its stand-ins. */
void mpwc_subject_from_line(MpwcBytes line, MpwcBuffer *to);

/* Each of these gives a character, and moves past it. */
static inline UChar32 mpwc_subject_next(MpwcBytes subject, size_t *at)
{
    const uint8_t *start = subject.data + *at;
    if (*start >= MPWC_STAND_IN_FIRST) {
        *at += MPWC_STAND_IN_BYTES;
        return MPWC_REPLACEMENT;
    }
    UChar32 c;
    U8_NEXT_UNSAFE(subject.data, *at, c);
    return c;
}

static inline UChar32 mpwc_subject_previous(MpwcBytes subject, size_t *at)
{
    do
        --*at;
    while (U8_IS_TRAIL(subject.data[*at]));
    size_t start = *at;
    return mpwc_subject_next(subject, &start);
}
