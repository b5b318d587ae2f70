/* --keep-going: what a rank has passed over. The list is kept in a file, as it may be long. */
#pragma once

#include "base/bytes.h"

typedef struct MpwcSkipped MpwcSkipped;

/* Borrows the directory's name. */
MpwcSkipped *mpwc_skipped_new(const char *temp_dir);
void mpwc_skipped_free(MpwcSkipped *skipped);

/* If `skipped` is not NULL and *error is an MPWC_ERROR_INPUT, moves it to the list and succeeds. */
bool mpwc_skipped_absorb(MpwcSkipped *skipped, GError **error);

uint64_t mpwc_skipped_count(const MpwcSkipped *skipped);

/* Gives the sink the list, an escaped message on each line. */
bool mpwc_skipped_read(MpwcSkipped *skipped, MpwcByteSink sink, GError **error);
