/* A divider reads one format from the middle of a file, so that ranks can divide the file: a
 * compression, or a table. A new one is a file that defines an MpwcDivider, and a row of
 * mpwc_dividers. */
#pragma once

#include "input/source.h"

struct MpwcDivider {
    /* Either the compression that it reads, or how to tell a table from the first bytes of a file.
     * `open` is the only way to read a table, whole or not, and sets the framing too. */
    const MpwcCodec *codec;
    bool (*is_table)(MpwcBytes head);

    /* For a table: the time to read and count a stored byte, in plain bytes. */
    unsigned cost;
    /* A piece under this many input blocks of stored bytes is not worth what it costs to start. */
    unsigned least_blocks;

    /* Whether the file of this piece can be divided; NULL if all can. Damage makes it false, and is
     * left for the reader of the whole file to describe. */
    MPWC_CHECKED bool (*can_divide)(const MpwcPiece *piece, bool *divides, GError **error);

    /* Sets source->stream to the text of the format's blocks that start in the piece, and `beyond`
     * to the rest; or to NULL if it owns no part of the file. May append to `seams` what `check`
     * needs: see seam.h. */
    MPWC_CHECKED bool (*open)(const MpwcPiece *piece, const MpwcSourceConfig *config,
                              MpwcBuffer *seams, MpwcSource *source, GError **error);

    /* If not NULL: given the seams of all ranks, whether the pieces make up their files. If not,
     * sets *file, and an error that does not name it. */
    MPWC_CHECKED bool (*check)(MpwcBuffer *seams, uint64_t *file, GError **error);

    /* If not NULL, takes the place of mpwc_decode_open() for a whole stream. */
    MpwcStream *(*decode)(MpwcStream *below, size_t block_bytes);

    /* If not NULL, frees what it keeps from one piece for the next. */
    void (*forget)(void);
};

#define MPWC_DIVIDERS 3
extern const MpwcDivider *const mpwc_dividers[MPWC_DIVIDERS];

/* Each returns NULL if there is none. */
const MpwcDivider *mpwc_divider_of(const MpwcCodec *codec);
const MpwcDivider *mpwc_divider_of_table(MpwcBytes head);

/* Its index in mpwc_dividers. */
size_t mpwc_divider_row(const MpwcDivider *divider);

/* For the main thread, once the inputs have been read. */
void mpwc_dividers_forget(void);
