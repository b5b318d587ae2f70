/* Reads a range of a file in large steps, each under way while the one before is in use. It does
 * not depend on the page cache, which FUSE may bypass. */
#pragma once

#include "base/buffer.h"

typedef struct MpwcReadahead MpwcReadahead;

/* Borrows the descriptor. */
MpwcReadahead *mpwc_readahead_new(int fd, uint64_t begin, uint64_t end, size_t step);
void mpwc_readahead_free(MpwcReadahead *ahead);

/* Gives the next padded bytes, good until the next call; none at the end of the range or the file.
 * Leaves errno set when it fails. */
bool mpwc_readahead_next(MpwcReadahead *ahead, MpwcBytes *bytes);
