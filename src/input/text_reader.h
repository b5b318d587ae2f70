/* Makes blocks of one text, which is that of a piece or of a member of an archive, and keeps track
 * of where in its file each one starts. */
#pragma once

#include "input/block.h"
#include "input/cutter.h"
#include "input/source.h"
#include "input/tally.h"
#include "kernel/kernel.h"

typedef struct {
    const MpwcKernel *kernel; /* may be NULL if no lines are counted or numbered */
    bool counts_lines;
    uint64_t begin; /* where the text starts among its file's stored bytes */
    /* Its file may be in several pieces. Messages then give bytes and not lines, however the file
     * happens to be dealt. */
    bool divisible;
    MpwcBlock common; /* the path, file and member of every block, its root and its flags */
} MpwcTextConfig;

typedef struct {
    MpwcTextConfig config;
    MpwcCutter cutter;
    uint64_t lines; /* that have ended */
} MpwcTextReader;

/* Borrows the source, and what the config points to. */
MpwcTextReader mpwc_text_reader(MpwcSource *source, const MpwcTextConfig *config);
/* It may be zeroed, or clear already. */
void mpwc_text_reader_clear(MpwcTextReader *reader);

/* As mpwc_cutter_next(), and adds the text to the tally. Sets block->start in any case, and the
 * rest of the block for MPWC_CUT_TEXT. MPWC_CUT_TOO_LONG sets an error that names the file and the
 * place; that of MPWC_CUT_FAILED names neither. */
MPWC_CHECKED MpwcCut mpwc_text_reader_next(MpwcTextReader *reader, MpwcBlock *block,
                                           MpwcReadTally *tally, GError **error);
