/* A stream that unpacks the one below it, which it takes over. */
#pragma once

#include "codec/codec.h"
#include "stream/stream.h"

/* Any number of members or frames. Truncation, damage and trailing junk are errors. */
MpwcStream *mpwc_decode_open(MpwcStream *below, const MpwcCodec *codec, size_t block_bytes);
