/* --keep-going: what a rank has passed over. The list is kept in a file, as it may be long. */
#pragma once

#include "input/block.h"

typedef struct MpwcSkipped MpwcSkipped;

/* Borrows the directory's name. */
MpwcSkipped *mpwc_skipped_new(const char *temp_dir);
void mpwc_skipped_free(MpwcSkipped *skipped);

/* If `skipped` is not NULL and *error is an MPWC_ERROR_INPUT, these move it to the list and
 * succeed. The first is for listing, and the second for reading. */
MPWC_CHECKED bool mpwc_skipped_absorb(MpwcSkipped *skipped, GError **error);
MPWC_CHECKED bool mpwc_skipped_absorb_at(MpwcSkipped *skipped, const MpwcPosition *position,
                                         GError **error);

uint64_t mpwc_skipped_count(const MpwcSkipped *skipped);

typedef struct {
    uint64_t count, bytes;
} MpwcSkippedMark;

/* To drop the entries that come after a mark. `skipped` may be NULL. */
MpwcSkippedMark mpwc_skipped_mark(const MpwcSkipped *skipped);
MPWC_CHECKED bool mpwc_skipped_rewind(MpwcSkipped *skipped, MpwcSkippedMark mark, GError **error);

/* Once the list is complete: gives its next entry, padded and good until the next call, or an empty
 * one at the end. As words, the entries of all ranks sort in the order of the input. */
MPWC_CHECKED bool mpwc_skipped_next(MpwcSkipped *skipped, MpwcBytes *entry, GError **error);

/* An entry's message, escaped and without a line end. */
MpwcBytes mpwc_skipped_message(MpwcBytes entry);
