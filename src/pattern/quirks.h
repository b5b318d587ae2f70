/* Well-formed patterns whose matches in Java hang on accidents of its matcher. */
#pragma once

#include "pattern/tree.h"

/* Why the pattern must be refused, with the remedy; or NULL. */
const char *mpwc_find_quirk(const MpwcNode *node);

/* Whether Java's search could fail at a character beyond U+FFFF and then match at its second half,
 * as that for \B. does. */
bool mpwc_may_start_inside_pair(const MpwcNode *root);
