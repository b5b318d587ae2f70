/* --words unicode for stretches of plain text (plain.h), a vector at a time and before they are
 * scanned. What is in no word becomes a space, so each token that the scan then finds there is a
 * finished word. */
#pragma once

#include "words/rules.h"

typedef struct MpwcPresplit MpwcPresplit;

/* NULL unless the rules split plain text at just the places that this does. */
MpwcPresplit *mpwc_presplit_new(const MpwcWordRules *rules);
void mpwc_presplit_free(MpwcPresplit *presplit);

/* Takes padded text that is not empty. Returns a copy to scan, with every word and line end in its
 * place. *rough lists, in order, the stretches of tokens that were left as they are; the last one
 * ends with the text. Both are good until the next call. */
const uint8_t *mpwc_presplit(MpwcPresplit *presplit, MpwcBytes text, const MpwcExtent **rough);
