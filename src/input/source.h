/* Stacks up the streams that turn a piece's stored bytes into UTF-8 text. */
#pragma once

#include "input/file.h"

typedef struct {
    MpwcFileConfig file;
    const char *encoding; /* of files without a byte order mark; NULL for UTF-8 */
    bool replace_invalid;
    /* The file's first word may look like anything, as in a part file. Only the name counts. */
    bool trust_name;
    MpwcBuffer *seams; /* collects those of split bzip2 files; if NULL, none is split */
} MpwcSourceConfig;

/* The planner only guesses which files can be split. Every piece looks at the start of its file; if
 * that cannot be split, the first piece becomes the whole file, and the others get NULL without an
 * error. Errors do not name the file. */
MpwcStream *mpwc_source_open(MpwcPiece *piece, const MpwcSourceConfig *config, GError **error);
