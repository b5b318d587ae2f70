/* --locale: from the user's language tag to ICU's name for it. */
#pragma once

#include <stdbool.h>
#include <unicode/uloc.h>

typedef struct {
    char id[ULOC_FULLNAME_CAPACITY];
} MpwcLocale;

/* Takes BCP 47 (pt-BR) or POSIX (pt_BR.UTF-8). NULL, or a tag that ICU cannot read, gives the root
 * locale, and never that of the environment. */
MpwcLocale mpwc_locale(const char *tag);

/* ICU would take a misspelt language for one that has no rules of its own. */
bool mpwc_locale_is_known(const char *tag);
