/* Reads the pieces of a task, whatever their form, and yields their text a block at a time. It
 * calls nothing above it. */
#pragma once

#include "input/block.h"
#include "input/divider.h"
#include "input/tally.h"
#include "kernel/kernel.h"

typedef struct {
    MpwcSourceConfig source;
    const MpwcKernel *kernel;
    bool reads_parts;  /* files named as parts are earlier output */
    bool names_ranges; /* of pieces that fail, as the rest of their files may yet be counted */
    bool counts_lines;
} MpwcReaderConfig;

typedef struct MpwcReader MpwcReader;

/* Borrows what the config points to. */
MpwcReader *mpwc_reader_new(const MpwcReaderConfig *config);
void mpwc_reader_free(MpwcReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcReader, mpwc_reader_free)

/* Borrows the task until the reader is done with it. */
void mpwc_reader_start(MpwcReader *reader, MpwcBytes task);
bool mpwc_reader_is_done(const MpwcReader *reader);

/* Takes one short step, unless a pipe is silent, and adds to the tally. The block may be empty, and
 * lasts until the next call; for a streamed archive it may be a bundle. Errors name the file, and
 * set block->start. After an MPWC_ERROR_INPUT, reading may go on: the tally already takes what that
 * error is about as passed over. */
MPWC_CHECKED bool mpwc_reader_next(MpwcReader *reader, MpwcBlock *block, MpwcReadTally *tally,
                                   GError **error);

/* Fails if the last block may not be the file's. That explains any complaint about its content. */
MPWC_CHECKED bool mpwc_reader_check(const MpwcReader *reader, GError **error);

/* What the pieces read so far have left for MpwcDivider.check. */
MpwcBytes mpwc_reader_seams(const MpwcReader *reader, size_t divider);

/* Appends the whole text of a file that an option names. `encoding` may be NULL. */
MPWC_CHECKED bool mpwc_read_text(const char *path, const char *encoding, MpwcBuffer *text,
                                 GError **error);
