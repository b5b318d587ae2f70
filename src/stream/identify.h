/* Telling what a file is from its name and its first bytes. */
#pragma once

#include "codec/codec.h"

/* The bytes that mpwc_identify() wants to see, if the file has them. */
#define MPWC_HEAD_BYTES ((size_t)512)

/* From the last dot on, or empty. `path` may be NULL. */
const char *mpwc_suffix_of(const char *path);

/* The compression that the name claims, in any letter case, or NULL. */
const MpwcCodec *mpwc_codec_of_name(const char *path);

/* Fails if the head is what a download leaves in place of a file of this format. */
MPWC_CHECKED bool mpwc_check_download(const char *format, MpwcBytes head, GError **error);

/* Sets *codec to the compression, or to NULL for text. Fails for a format that would count as
 * junk, or if the content contradicts the name. `path` is NULL for content without a name. */
MPWC_CHECKED bool mpwc_identify(const char *path, MpwcBytes head, const MpwcCodec **codec,
                                GError **error);

/* Fails if what a compressed file has unpacked to is of a format that would count as junk, and
 * that only the name tells of, as with a.br.gz. */
MPWC_CHECKED bool mpwc_check_unpacked(const char *path, MpwcBytes head, GError **error);
