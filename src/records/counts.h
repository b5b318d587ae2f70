/* Reads a line of an earlier output, for --merge. */
#pragma once

#include "base/key.h"
#include "base/record.h"

/* The line is a key, a tab or else `separator`, and a count. Sets the record, which points into
 * the line, and returns NULL; or returns what is wrong. The separator must not end in a digit. */
const char *mpwc_counts_parse(MpwcBytes line, MpwcBytes separator, MpwcKeyShape keys,
                              MpwcRecord *record);
