/* Compressed formats that can be read from the middle. A new one is a file here, and a row of
 * mpwc_splitters. */
#pragma once

#include "codec/codec.h"
#include "input/file.h"

typedef struct {
    const MpwcCodec *codec;

    /* A piece under this many input blocks of stored bytes is not worth what it costs to start. */
    unsigned least_blocks;

    /* Whether the file of this piece can be split; NULL if all can. Damage makes it false, and is
     * left for the reader of the whole file to describe. */
    MPWC_CHECKED bool (*applies)(const MpwcPiece *piece, bool *splits, GError **error);

    /* Sets *stream to the text of the format's blocks that start in the piece, and `beyond` to the
     * rest; or to NULL if it owns no part of the file. May append to `seams` what `check` needs. */
    MPWC_CHECKED bool (*open)(const MpwcPiece *piece, const MpwcFileConfig *config,
                              MpwcBuffer *seams, MpwcStream **stream, GError **error);

    /* If not NULL: given the seams of all ranks, whether the pieces make up their files. If not,
     * sets *file, and an error that does not name it. */
    MPWC_CHECKED bool (*check)(MpwcBuffer *seams, uint64_t *file, GError **error);

    /* If not NULL, takes the place of mpwc_decode_open() for a whole stream. */
    MpwcStream *(*decode)(MpwcStream *below, size_t block_bytes);
} MpwcSplitter;

#define MPWC_SPLITTERS 2
extern const MpwcSplitter *const mpwc_splitters[MPWC_SPLITTERS];

/* The codec's row, or MPWC_SPLITTERS if it has none. */
size_t mpwc_splitter_index(const MpwcCodec *codec);
/* NULL likewise. */
const MpwcSplitter *mpwc_splitter_of(const MpwcCodec *codec);
