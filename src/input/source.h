/* Stacks up the streams that turn a piece's stored bytes into UTF-8 text. Errors do not name the
 * file. */
#pragma once

#include "input/splitter.h"

/* How a file can be divided. */
typedef struct {
    bool divisible;
    const MpwcCodec *codec;         /* its outermost compression, or NULL */
    const MpwcSplitter *splitter;   /* of that compression or of the table that it is, or NULL */
    MpwcFraming framing;            /* if divisible; it then owns nothing */
    const MpwcContainer *container; /* if it is an archive, and not compressed as a whole */
} MpwcShape;

/* Looks at the start of the piece's file. Content that will be refused is not divisible, and no
 * error: the reader of the whole file reports it, once. */
MPWC_CHECKED bool mpwc_source_probe(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                    MpwcShape *shape, GError **error);

/* Each of these fills a zeroed source, which is to be cleared even if they fail. */

/* For a whole file, or a known run of an archive's members. */
MPWC_CHECKED bool mpwc_source_open(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                   MpwcSource *source, GError **error);

/* For a member of an archive. Takes over the stream of its bytes. */
MPWC_CHECKED bool mpwc_source_open_member(MpwcStream *member, const char *path,
                                          const MpwcSourceConfig *config, MpwcSource *source,
                                          GError **error);

/* For part of a divisible file: as MpwcSplitter.open, with a buffer of seams for each splitter. */
MPWC_CHECKED bool mpwc_source_open_part(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                        const MpwcShape *shape, MpwcBuffer seams[MPWC_SPLITTERS],
                                        MpwcSource *source, GError **error);
