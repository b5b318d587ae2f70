/* Gives a token the one spelling that --words unicode counts: NFC, and without the characters that
 * cannot be seen and spell nothing. */
#pragma once

#include "base/buffer.h"

typedef struct MpwcNormaliser MpwcNormaliser;

MPWC_CHECKED MpwcNormaliser *mpwc_normaliser_new(GError **error);
void mpwc_normaliser_free(MpwcNormaliser *normaliser);

/* The token must last until it has been read. */
void mpwc_normaliser_begin(MpwcNormaliser *normaliser, MpwcBytes token);

/* Appends about n more UTF-16 units of the token, read as by mpwc_utf8_next(), and says
 * whether any are left. Each kind of space becomes LF, which ICU joins to nothing. */
bool mpwc_normaliser_read(MpwcNormaliser *normaliser, size_t n, MpwcBuffer *units);
