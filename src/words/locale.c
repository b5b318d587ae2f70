#include "words/locale.h"

MpwcLocale mpwc_locale(const char *tag)
{
    MpwcLocale locale = {""};
    UErrorCode status = U_ZERO_ERROR;
    if (tag != NULL)
        uloc_canonicalize(tag, locale.id, sizeof locale.id - 1, &status);
    return U_SUCCESS(status) ? locale : (MpwcLocale){""};
}

bool mpwc_locale_is_known(const char *tag)
{
    return *uloc_getISO3Language(mpwc_locale(tag).id) != '\0';
}
