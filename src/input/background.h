/* Runs a reader in a thread of its own, a few blocks ahead. For pipes, which may be silent for
 * hours while the other ranks need this one. */
#pragma once

#include "input/reader.h"

typedef struct MpwcBackground MpwcBackground;

/* Borrows the task, and what the config points to. */
MpwcBackground *mpwc_background_new(const MpwcReaderConfig *config, MpwcBytes task);
/* At any time. */
void mpwc_background_free(MpwcBackground *background);

/* Whether a step has been taken, for mpwc_background_next() to give. */
bool mpwc_background_is_ready(const MpwcBackground *background);

/* As mpwc_reader_is_done() and mpwc_reader_next(). */
bool mpwc_background_is_done(const MpwcBackground *background);
MPWC_CHECKED bool mpwc_background_next(MpwcBackground *background, MpwcBlock *block,
                                       MpwcReadTally *tally, GError **error);
