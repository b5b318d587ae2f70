/* bzip2, a block at a time, from anywhere in a file.
 *
 * A block starts at any bit, with a 48-bit marker that may also turn up by chance inside one. So a
 * marker is only a candidate: a block is what decodes and has the right checksum, and no text is
 * given out before that is known. A piece owns the blocks whose markers start in its range. */
#pragma once

#include "input/piece.h"
#include "input/stream.h"

/* Takes over `below`, which must start at the piece's first byte. If the piece is not the whole
 * file, appends its MpwcSeam, if it has one, to `seams`. */
MpwcStream *mpwc_bzip2_open(MpwcStream *below, const MpwcPiece *piece, size_t block_bytes,
                            MpwcBuffer *seams);
