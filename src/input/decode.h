/* A stream that unpacks the one below it, which it takes over. */
#pragma once

#include "codec/codec.h"
#include "input/stream.h"

/* Any number of members or frames. Truncation, damage and trailing junk are errors. */
MpwcStream *mpwc_decode_open(MpwcStream *below, const MpwcCodec *codec, size_t block_bytes);

/* How every format reports a bad file. `why` is NULL if the data just stops. */
bool mpwc_fail_format(const char *name, const char *why, GError **error);
bool mpwc_fail_damaged(const MpwcCodec *codec, const char *why, GError **error);
