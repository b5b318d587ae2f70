/* Other encodings to UTF-8, through ICU. */
#pragma once

#include "stream/stream.h"

/* Whether ICU knows the encoding, and whether that is UTF-8, which needs no converting. */
MPWC_CHECKED bool mpwc_encoding_check(const char *name, bool *is_utf8, GError **error);

/* Converts from a known encoding to UTF-8. Bytes that it does not define become U+FFFD if
 * `replace`, and are an error otherwise. Takes over `below`. Text with a byte order mark must come
 * with the encoding that it declares: a plain "UTF-16" or "UTF-32" means that it has none, and is
 * an error. */
MpwcStream *mpwc_transcode_open(MpwcStream *below, const char *encoding, bool replace,
                                size_t block_bytes);

/* The encoding that a byte order mark at the start of `head` declares, or NULL. */
const char *mpwc_encoding_declared(MpwcBytes head);
