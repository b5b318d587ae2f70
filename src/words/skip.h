/* --skip: deletes the matches of regular expressions from each line. */
#pragma once

#include "base/bytes.h"

typedef struct MpwcSkip MpwcSkip;

/* `patterns` has one on each line; blank lines are passed over. `name` is for messages, and is
 * borrowed. */
MpwcSkip *mpwc_skip_new(const char *name, MpwcBytes patterns, GPtrArray *notes, GError **error);
void mpwc_skip_free(MpwcSkip *skip);

/* Replaces whole lines with what the patterns, one after another, leave of them. The result is
 * padded and lasts until the next call. Fails if a pattern runs away. */
bool mpwc_skip_apply(MpwcSkip *skip, MpwcBytes *text, GError **error);
