/* The stored bytes of a file, pipe or standard input, as a stream. */
#pragma once

#include "base/io.h"
#include "input/piece.h"
#include "input/stream.h"

typedef struct {
    bool map; /* small pieces and pipes are read in any case */
    size_t block_bytes;
    MpwcWatcher watcher; /* ticked with the piece's bytes, and while a pipe is silent */
} MpwcFileConfig;

/* Starts at the piece's first byte. A file that has grown is read as far as it was listed; one that
 * shrinks or is removed fails. */
MpwcStream *mpwc_file_open(const MpwcPiece *piece, const MpwcFileConfig *config, GError **error);

/* Fails if blocks that a file stream gave may not have been the file's. */
bool mpwc_file_check(MpwcStream *stream, GError **error);
