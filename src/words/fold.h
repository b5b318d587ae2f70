/* --invalid-utf8 replace and --lowercase, in that order, on a word or on many lines. */
#pragma once

#include "base/buffer.h"
#include "words/rules.h"

typedef struct MpwcFolder MpwcFolder;

MpwcFolder *mpwc_folder_new(const MpwcWordRules *rules);
void mpwc_folder_free(MpwcFolder *folder);

/* Takes and returns padded text; the result lasts as long as the argument, and until the next
 * call. Bytes that are not UTF-8 pass through lower-casing as they are. *is_ascii is set
 * only if the result is ASCII. */
MpwcBytes mpwc_fold(MpwcFolder *folder, MpwcBytes text, bool *is_ascii);
