/* A source of bytes in blocks: a file, or a decoder on top of another stream. */
#pragma once

#include "base/buffer.h"

/* Large enough to make calls rare, small enough to stay in the second-level cache. */
#define MPWC_BLOCK_BYTES (256 * MPWC_KIB)

typedef struct MpwcStream MpwcStream;

/* The first member of each kind of stream. */
struct MpwcStream {
    /* As mpwc_stream_next(), but may give a block and fail at once: the failure then waits until
     * that block has been read. *block is empty on entry. */
    MPWC_CHECKED bool (*read)(MpwcStream *stream, MpwcBytes *block, GError **error);
    void (*close)(MpwcStream *stream);
    MpwcStream *below; /* owned; NULL for a file */

    /* Whether the last block lies past the piece that the stream was opened for. It goes on to
     * the end of the file, so that the piece's last word can be finished. */
    bool beyond;

    MpwcBytes peeked;
    MpwcBuffer head;
    GError *deferred;
    bool ended;
};

void mpwc_stream_free(MpwcStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcStream, mpwc_stream_free)

/* Gives the next padded block, which lasts until the next call. It is empty at the end. Errors
 * about the input do not name it. */
MPWC_CHECKED bool mpwc_stream_next(MpwcStream *stream, MpwcBytes *block, GError **error);

/* Gives up a failure that is waiting to be read, if there is one. */
MPWC_CHECKED bool mpwc_stream_is_sound(MpwcStream *stream, GError **error);

/* The first `size` bytes or more, unless the stream ends or fails before. They are still to be
 * read, as is the failure. Only before the first read of a whole file, but any number of times. */
MpwcBytes mpwc_stream_peek(MpwcStream *stream, size_t size);

/* How every format reports a bad file. `why` is NULL if the data just stops. Returns false. */
bool mpwc_fail_damaged(const char *format, const char *why, GError **error);
/* And how it reports a failed allocation. That is no fault of the file's, so --keep-going does not
 * pass over it. */
bool mpwc_fail_no_memory(const char *format, GError **error);
