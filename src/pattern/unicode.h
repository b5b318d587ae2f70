/* Characters as Java 17 knows them, which is by Unicode 13. */
#pragma once

#include "base/bytes.h"

#include <unicode/uset.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(USet, uset_close)

typedef enum {
    MPWC_CASE_EXACT,
    MPWC_CASE_ASCII,   /* (?i) */
    MPWC_CASE_UNICODE, /* (?iu) */
} MpwcCase;

/* Two characters are the same to a back reference if they fold to the same. */
UChar32 mpwc_char_fold(UChar32 c, MpwcCase rule);

/* Each of these returns a new set. */

/* What a character matches. Java folds one in a run of literals otherwise than one alone. */
USet *mpwc_set_of_char(UChar32 c, MpwcCase rule, bool in_run);
USet *mpwc_set_of_range(UChar32 low, UChar32 high, MpwcCase rule);
/* For \d, \h, \s, \v and \w, by the letter. `unicode` is the flag (?U). */
USet *mpwc_set_of_escape(char letter, bool unicode);
/* For \p{name}. NULL if there is no such property. */
USet *mpwc_set_of_property(const char *name, bool ignore_case, bool unicode);
/* What \b takes for part of a word wherever it stands. */
USet *mpwc_set_of_words(bool unicode);

bool mpwc_set_has_any(const USet *set, UChar32 low, UChar32 high);
