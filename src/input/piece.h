/* A rank's share of the input is a list of pieces, each a range of one file's stored bytes. */
#pragma once

#include "base/buffer.h"

#define MPWC_STDIN_PATH "-"

typedef struct {
    const char *path;
    uint64_t file;       /* its place in the listing */
    uint64_t size;       /* when it was listed; 0 means "read to the end", as for a pipe */
    uint64_t begin, end; /* the piece owns the text after the first boundary from `begin` on, */
                         /* through the first boundary from `end` on */
} MpwcPiece;

static inline bool mpwc_piece_is_whole(const MpwcPiece *piece)
{
    return piece->begin == 0 && piece->end == piece->size;
}

static inline MpwcPiece mpwc_piece_whole(const MpwcPiece *piece)
{
    return (MpwcPiece){piece->path, piece->file, piece->size, 0, piece->size};
}

static inline void mpwc_share_append(MpwcBuffer *share, const MpwcPiece *piece)
{
    mpwc_buffer_append(share, piece, sizeof *piece);
    mpwc_buffer_append(share, piece->path, strlen(piece->path) + 1);
}

/* Takes a piece off the front of a share, which holds its path. False at the end. */
static inline bool mpwc_share_next(MpwcBytes *share, MpwcPiece *piece)
{
    if (share->size == 0)
        return false;
    memcpy(piece, share->data, sizeof *piece);
    piece->path = (const char *)share->data + sizeof *piece;
    *share = mpwc_bytes_after(*share, sizeof *piece + strlen(piece->path) + 1);
    return true;
}
