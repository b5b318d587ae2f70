/* The stored bytes of a file, pipe or standard input, as a stream. */
#pragma once

#include "stream/piece.h"
#include "stream/stream.h"

#include <stdatomic.h>

/* Small pieces and pipes are read in any case. */
typedef enum {
    MPWC_IO_AUTO, /* map what is cached, but not on Lustre, GPFS and FUSE */
    MPWC_IO_MMAP,
    MPWC_IO_READ,
    MPWC_IO_PEEK, /* read no further than is asked for */
} MpwcIo;

typedef struct {
    MpwcIo io;
    size_t block_bytes;
    const atomic_bool *cancelled; /* if not NULL, setting it fails a read that waits for a pipe */
} MpwcFileConfig;

/* Starts at the piece's first byte. A file that has only grown is read as far as it was listed; any
 * other change is a failure. */
MPWC_CHECKED MpwcStream *mpwc_file_open(const MpwcPiece *piece, const MpwcFileConfig *config,
                                        GError **error);

/* For a file that a library reads by itself: takes that many more bytes of the piece as read. The
 * stream then only answers the calls below. */
void mpwc_file_pass(MpwcStream *file, uint64_t bytes);
/* The same, up to an offset in the file, unless it has come that far. */
void mpwc_file_pass_to(MpwcStream *file, uint64_t offset);

/* These take any stream that has a file at its bottom. */

/* Appends bytes from anywhere in a regular file, without moving the stream. */
MPWC_CHECKED bool mpwc_file_read_at(const MpwcStream *stream, uint64_t offset, size_t size,
                                    MpwcBuffer *buffer, GError **error);

/* Fails if the blocks given so far may not have been those of the file that was listed. */
MPWC_CHECKED bool mpwc_file_check(const MpwcStream *stream, GError **error);

typedef struct {
    uint64_t begin, end; /* the range that was opened */
    uint64_t bytes;      /* given from within it */
    bool complete;
} MpwcFileProgress;

MpwcFileProgress mpwc_file_progress(const MpwcStream *stream);
