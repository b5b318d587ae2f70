/* Taking what is known, or is white space, off the ends of a text. */
#pragma once

#include "base/bytes.h"

/* The byte order mark. */
#define MPWC_UTF8_MARK "\xEF\xBB\xBF"

/* These two say whether it was there. */

static inline bool mpwc_drop_prefix(MpwcBytes *text, const char *prefix)
{
    if (!mpwc_bytes_have_prefix(*text, prefix, strlen(prefix)))
        return false;
    *text = mpwc_bytes_after(*text, strlen(prefix));
    return true;
}

static inline bool mpwc_drop_suffix(MpwcBytes *text, MpwcBytes suffix)
{
    const bool there = text->size >= suffix.size &&
                       mpwc_bytes_equal(mpwc_bytes_after(*text, text->size - suffix.size), suffix);
    text->size -= there ? suffix.size : 0;
    return there;
}

static inline MpwcBytes mpwc_trim_start(MpwcBytes text)
{
    while (text.size > 0 && g_ascii_isspace(text.data[0]))
        text = mpwc_bytes_after(text, 1);
    return text;
}

static inline MpwcBytes mpwc_trim_end(MpwcBytes text)
{
    while (text.size > 0 && g_ascii_isspace(text.data[text.size - 1]))
        text.size--;
    return text;
}
