/* Formats that can be read from the middle: compressed ones, and tables. A new one is a file that
 * defines an MpwcSplitter, and a row of mpwc_splitters. */
#pragma once

#include "base/fields.h"
#include "codec/codec.h"
#include "input/file.h"
#include "input/framing.h"
#include "input/members.h"

typedef struct {
    MpwcFileConfig file;
    const char *encoding; /* of files without a byte order mark; NULL for UTF-8 */
    bool replace_invalid;
    /* The file's first word may look like anything, as in a part file. Only the name counts. */
    bool trust_name;
    bool splits_compressed;     /* whether compressed files and tables may be divided */
    MpwcFramingChooser chooser; /* if it is zeroed, all text is lines */
    const MpwcFields *fields;   /* for tables, of which only those are read; may be NULL */
    size_t memory;              /* that a library may use for one file */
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

typedef struct {
    /* Either the compression that it splits, or how to tell a table from the first bytes of a file.
     * `open` is the only way to read a table, whole or not, and sets the framing too. */
    const MpwcCodec *codec;
    bool (*is_table)(MpwcBytes head);

    /* For a table: the time to read and count a stored byte, in plain bytes. */
    unsigned cost;
    /* A piece under this many input blocks of stored bytes is not worth what it costs to start. */
    unsigned least_blocks;

    /* Whether the file of this piece can be split; NULL if all can. Damage makes it false, and is
     * left for the reader of the whole file to describe. */
    MPWC_CHECKED bool (*applies)(const MpwcPiece *piece, bool *splits, GError **error);

    /* Sets source->stream to the text of the format's blocks that start in the piece, and `beyond`
     * to the rest; or to NULL if it owns no part of the file. May append to `seams` what `check`
     * needs. */
    MPWC_CHECKED bool (*open)(const MpwcPiece *piece, const MpwcSourceConfig *config,
                              MpwcBuffer *seams, MpwcSource *source, GError **error);

    /* If not NULL: given the seams of all ranks, whether the pieces make up their files. If not,
     * sets *file, and an error that does not name it. */
    MPWC_CHECKED bool (*check)(MpwcBuffer *seams, uint64_t *file, GError **error);

    /* If not NULL, takes the place of mpwc_decode_open() for a whole stream. */
    MpwcStream *(*decode)(MpwcStream *below, size_t block_bytes);

    /* If not NULL, frees what it keeps from one piece for the next. */
    void (*forget)(void);
} MpwcSplitter;

#define MPWC_SPLITTERS 3
extern const MpwcSplitter *const mpwc_splitters[MPWC_SPLITTERS];

/* Each returns NULL if there is none. */
const MpwcSplitter *mpwc_splitter_of(const MpwcCodec *codec);
const MpwcSplitter *mpwc_splitter_of_table(MpwcBytes head);

size_t mpwc_splitter_row(const MpwcSplitter *splitter);

/* For the main thread, once the inputs have been read. */
void mpwc_splitters_forget(void);
