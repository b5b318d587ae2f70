/* Microsoft's code pages, as iconv and Python mean their names. ICU gives many of the same numbers
 * to IBM's tables, which differ. */
#pragma once

#include <unicode/ucnv.h>

/* ICU's name for the encoding that a user calls `name`; that is `name` itself for most. */
const char *mpwc_code_page_resolve(const char *name);

/* For a converter that was opened for the user's `name`: a table of what to XOR each UTF-16 unit
 * with to get Microsoft's character. NULL if there is nothing to correct. Free it with g_free(). */
UChar *mpwc_code_page_corrections(const char *name, UConverter *converter);
