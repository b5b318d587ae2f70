/* --skip: deletes the matches of regular expressions from each line. */
#pragma once

#include "base/text.h"

typedef struct MpwcSkip MpwcSkip;

/* `patterns` has one on each line; blank lines are passed over. `name` is for messages, and is
 * borrowed. */
MpwcSkip *mpwc_skip_new(const char *name, MpwcBytes patterns, GPtrArray *notes, GError **error);
void mpwc_skip_free(MpwcSkip *skip);

/* Replaces whole lines with what the patterns, one after another, leave of them. The result is
 * padded and lasts until the next call. A line on which a pattern runs away is deleted whole, and
 * appended to `bad_lines`, an array of MpwcBadLine. */
void mpwc_skip_apply(MpwcSkip *skip, MpwcBytes *text, GArray *bad_lines);
