/* The patterns that need no matcher, and so no lines: a class, and plain text. All text is padded,
 * and as subject.h says, unless the class or literal is of ASCII. */
#pragma once

#include "kernel/kernel.h"
#include "pattern/tree.h"

/* The class whose members are just what the pattern deletes, as with [0-9]+; or NULL. */
const USet *mpwc_filter_class(const MpwcNode *root);

/* Each of these appends what is left of `text`. */
void mpwc_filter_set(const MpwcKernel *kernel, const USet *set, MpwcBytes text, MpwcBuffer *to);
void mpwc_filter_literal(MpwcBytes literal, MpwcBytes text, MpwcBuffer *to);

/* Where a literal that is not empty first comes, or the size of the text. */
size_t mpwc_find_literal(MpwcBytes literal, MpwcBytes text);
