/* --skip: deletes from each line what Java 17's line.replaceAll(pattern, "") does.
 * As in Hadoop, patterns see U+FFFD for bytes that are not UTF-8; those that they leave are kept.
 */
#pragma once

#include "kernel/kernel.h"

typedef struct MpwcSkip MpwcSkip;

/* `patterns` has one on each line; empty lines are passed over. `name` is for messages, and is
 * borrowed. `notes`, unless NULL, takes new strings for the user. Fails for a pattern that is
 * not UTF-8, that Java refuses, or whose matches in Java cannot be reproduced. */
MPWC_CHECKED MpwcSkip *mpwc_skip_new(const char *name, MpwcBytes patterns, const MpwcKernel *kernel,
                                     GPtrArray *notes, GError **error);
void mpwc_skip_free(MpwcSkip *skip);

/* Whether it is right, and faster, to apply the patterns once to each distinct white-space token,
 * rather than to lines. */
bool mpwc_skip_should_wait(const MpwcSkip *skip);

/* Replaces whole, padded lines with what the patterns, one after another, leave of them. The result
 * is padded and lasts until the next call. A line that is given up is deleted whole, and appended
 * to `bad_lines`, an array of MpwcBadLine that is left in the order of the lines. */
void mpwc_skip_apply(MpwcSkip *skip, MpwcBytes *text, GArray *bad_lines);
