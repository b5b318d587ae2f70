/* Java's regular expressions, as WordCount v2's users wrote them, for ICU. */
#pragma once

#include "base/buffer.h"

/* Appends the pattern with \w, \d, \s and the POSIX classes spelled out: they are ASCII in Java,
 * and Unicode in ICU. The two agree on the rest. */
void mpwc_dialect_translate(MpwcBytes pattern, MpwcBuffer *to);

/* If the pattern matches just one string of ASCII, appends that and returns true. */
bool mpwc_dialect_literal(MpwcBytes pattern, MpwcBuffer *to);
