/* Blocks laid end to end with all that they point to, for another rank or thread. The text of one
 * block may be such a bundle, so that an archive's small members travel in one message. */
#pragma once

#include "base/buffer.h"
#include "input/block.h"

/* Appends a copy of the block, with all that it points to. */
void mpwc_bundle_add(MpwcBuffer *bundle, const MpwcBlock *block);

/* Takes a block off the front of a bundle, into which it points. False at the end. */
bool mpwc_bundle_next(MpwcBytes *bundle, MpwcBlock *block);
