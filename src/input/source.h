/* Stacks up the streams that turn a piece's stored bytes into UTF-8 text. Errors do not name the
 * file. */
#pragma once

#include "input/splitter.h"

typedef struct {
    MpwcFileConfig file;
    const char *encoding; /* of files without a byte order mark; NULL for UTF-8 */
    bool replace_invalid;
    /* The file's first word may look like anything, as in a part file. Only the name counts. */
    bool trust_name;
    bool splits_compressed; /* whether splitters may be used */
} MpwcSourceConfig;

/* How a file can be divided. */
typedef struct {
    bool divisible;
    const MpwcCodec *codec; /* its outermost compression, or NULL */
} MpwcShape;

/* Looks at the start of the piece's file. Content that will be refused is not divisible, and no
 * error: the reader of the whole file reports it, once. */
MPWC_CHECKED bool mpwc_source_probe(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                    MpwcShape *shape, GError **error);

/* For a whole file. */
MPWC_CHECKED MpwcStream *mpwc_source_open(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                          GError **error);

/* For part of a divisible file: as MpwcSplitter.open, with a buffer of seams for each splitter. */
MPWC_CHECKED bool mpwc_source_open_part(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                        MpwcShape shape, MpwcBuffer seams[MPWC_SPLITTERS],
                                        MpwcStream **stream, GError **error);
