/* --words unicode for stretches of ASCII, a vector at a time and before they are scanned. What is
 * in no word becomes a space, so each token that the scan then finds there is a finished word. */
#pragma once

#include "base/buffer.h"
#include "words/rules.h"

/* Zeroed is ready. */
typedef struct {
    MpwcBuffer text;  /* the copy to scan, with every word and line end in its place */
    MpwcBuffer rough; /* an MpwcSpan for each stretch of tokens that were left as they are */
} MpwcAscii;

void mpwc_ascii_clear(MpwcAscii *ascii);

/* Whether the rules split ASCII at just the places that this does. */
bool mpwc_ascii_suits(const MpwcWordRules *rules);

/* Takes padded text. Returns its rough stretches, in order; the last one ends with the text. */
const MpwcSpan *mpwc_ascii_split(MpwcAscii *ascii, MpwcBytes text, bool lowercase);
