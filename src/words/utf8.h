/* Text that ought to be UTF-8, and may not be. */
#pragma once

#include "base/buffer.h"
#include "kernel/kernel.h"

#include <unicode/utypes.h>

/* For padded text. */
bool mpwc_is_utf8(const MpwcKernel *kernel, MpwcBytes text);

/* Returns how many bytes at the start of the text are UTF-8. Sets *bad to the size of what Hadoop
 * would replace with one U+FFFD after them, or to 0 if that is the end. */
size_t mpwc_utf8_span(MpwcBytes text, size_t *bad);

/* Each of these appends to `to`. */

/* Writes U+FFFD for bad sequences by Hadoop's rule, which is neither Unicode's nor GLib's. */
void mpwc_utf8_repair(MpwcBytes text, MpwcBuffer *to);

/* From UTF-16, with the bytes that its lone surrogates stand for. */
void mpwc_utf8_narrow(const UChar *units, size_t n, MpwcBuffer *to);

/* The character at *at, which it moves past. So that nothing is lost on the way through UTF-16, a
 * byte that is not UTF-8 is given as a lone low surrogate, which ICU leaves alone. */
UChar32 mpwc_utf8_next(MpwcBytes text, size_t *at);

static inline UChar *mpwc_units(const MpwcBuffer *buffer)
{
    return (UChar *)(void *)buffer->data;
}

static inline int32_t mpwc_unit_count(const MpwcBuffer *buffer)
{
    return (int32_t)(buffer->size / sizeof(UChar));
}
