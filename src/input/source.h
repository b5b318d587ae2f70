/* Stacks up the streams that turn a piece's stored bytes into UTF-8 text. Errors do not name the
 * file. */
#pragma once

#include "archive/members.h"
#include "base/fields.h"
#include "codec/codec.h"
#include "input/framing.h"
#include "stream/file.h"

typedef struct MpwcDivider MpwcDivider; /* see divider.h */

typedef struct {
    MpwcFileConfig file;
    const char *encoding; /* of files without a byte order mark; NULL for UTF-8 */
    bool replace_invalid;
    /* The file's first word may look like anything, as in a part file. Only the name counts. */
    bool trust_name;
    bool divides_compressed;    /* whether compressed files and tables may be divided */
    MpwcFramingChooser chooser; /* if it is zeroed, all text is lines */
    const MpwcFields *fields;   /* for tables, of which only those are read; may be NULL */
    MpwcMemberFilter members;   /* if it is zeroed, archives are refused */
} MpwcSourceConfig;

/* An open piece. */
typedef struct {
    MpwcStream *stream; /* NULL if the piece owns no part of its file */
    MpwcFraming framing;
    bool aligned; /* it starts and ends between records, wherever in the file it lies */
    const MpwcContainer *container; /* if not NULL, the stream is that archive, and not text */
} MpwcSource;

void mpwc_source_clear(MpwcSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MpwcSource, mpwc_source_clear)

/* How a file can be divided. */
typedef struct {
    bool divisible;
    const MpwcCodec *codec;         /* its outermost compression, or NULL */
    const MpwcDivider *divider;     /* of that compression or of the table that it is, or NULL */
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

/* For part of a divisible file: as MpwcDivider.open. `seams` has a buffer for each of
 * mpwc_dividers. */
MPWC_CHECKED bool mpwc_source_open_part(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                        const MpwcShape *shape, MpwcBuffer *seams,
                                        MpwcSource *source, GError **error);
