/* Patterns that can be applied to each token alone, and never need to be given up. */
#pragma once

#include "pattern/tree.h"

/* True only if the pattern neither matches white space nor looks past it, is searched for in time
 * that is linear in the text, and cannot make Java break a character. */
bool mpwc_pattern_is_local(const MpwcNode *root);
