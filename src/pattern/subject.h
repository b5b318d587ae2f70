/* A line as PCRE2 is given it: UTF-8, in which each stray byte is spelled as its surrogate. */
#pragma once

#include "base/buffer.h"
#include "pattern/unicode.h"

/* Each of these appends to `to`. */
void mpwc_subject_from_line(MpwcBytes line, MpwcBuffer *to);
void mpwc_subject_to_line(MpwcBytes subject, MpwcBuffer *to);

/* Each of these gives a character, and moves past it. */
static inline UChar32 mpwc_subject_next(MpwcBytes subject, size_t *at)
{
    const char *start = (const char *)subject.data + *at;
    *at += (size_t)(g_utf8_next_char(start) - start);
    return (uint8_t)*start < 0x80 ? *start : (UChar32)g_utf8_get_char(start);
}

static inline UChar32 mpwc_subject_previous(MpwcBytes subject, size_t *at)
{
    do
        --*at;
    while (U8_IS_TRAIL(subject.data[*at]));
    size_t start = *at;
    return mpwc_subject_next(subject, &start);
}
