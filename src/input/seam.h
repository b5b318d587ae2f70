/* Checks that the pieces of a split bzip2 file, decoded apart, make up the whole file.
 *
 * Each block has its own checksum. Only a stream's checksum, which spans pieces, shows that a block
 * is missing or out of place; only the chain of positions shows that no piece began at a false one.
 */
#pragma once

#include "base/buffer.h"

/* The position after the last stream. */
#define MPWC_SEAM_END UINT64_MAX

/* A stream's checksum so far, or its part from some blocks. */
typedef struct {
    uint64_t blocks;
    uint32_t value;
} MpwcStreamSum;

/* What a piece that holds a block, or the start of the file, found. Positions are in bits. */
typedef struct {
    uint64_t file;
    uint64_t first, next; /* its first block, or 0 for the start; the first block after it */
    bool closes;          /* whether the stream that was open at `first` ends in it */
    MpwcStreamSum head;   /* if so, its blocks of that stream, */
    uint32_t stored;      /* and the checksum in the file */
    MpwcStreamSum tail;   /* its blocks of the stream that is open at `next` */
} MpwcSeam;

MpwcStreamSum mpwc_stream_sum_join(MpwcStreamSum before, MpwcStreamSum after);

/* Sorts the seams of all ranks. False, with a file whose seams do not meet, if there is one. */
bool mpwc_seams_check(MpwcBuffer *seams, uint64_t *bad_file);
