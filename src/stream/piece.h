/* A piece is a range of one file's stored bytes. A task is a list of pieces, encoded as bytes. */
#pragma once

#include "base/buffer.h"
#include "stream/stamp.h"

#define MPWC_STDIN_PATH "-"

/* A piece of an archive is a run of whole members. */
typedef struct {
    bool known;      /* the planner walked the archive, and `begin` and `end` are members' places */
    uint32_t before; /* how many members come before it */
    uint64_t resume; /* as in MpwcMember */
} MpwcMemberRun;

typedef struct {
    const char *path;
    uint64_t file; /* its place in the listing */
    uint64_t size; /* when it was listed; 0 means "read to the end", as for a pipe */
    /* The piece owns the text after the first boundary from `begin` on, through the first boundary
     * from `end` on. */
    uint64_t begin, end;
    MpwcStamp stamp;
    uint32_t node; /* where the stamp was taken; 0 for this one */
    /* These hold for the file, however it happens to be dealt. */
    bool divisible; /* it may be in several pieces */
    bool streamed;  /* it is in one, and its text may be shared out */
    bool slow;      /* reading it may wait without end, as for a pipe */
    uint32_t root;  /* for --by dir: the bytes of the path that name its INPUT */
    MpwcMemberRun members;
} MpwcPiece;

static inline bool mpwc_piece_is_whole(const MpwcPiece *piece)
{
    return piece->begin == 0 && piece->end == piece->size;
}

static inline MpwcPiece mpwc_piece_range(const MpwcPiece *piece, uint64_t begin, uint64_t end)
{
    MpwcPiece other = *piece;
    other.begin = begin;
    other.end = end;
    return other;
}

static inline void mpwc_task_append(MpwcBuffer *task, const MpwcPiece *piece)
{
    mpwc_buffer_append(task, piece, sizeof *piece);
    mpwc_buffer_append_string(task, piece->path);
}

/* Takes a piece off the front of a task, which holds its path. False at the end. */
static inline bool mpwc_task_next(MpwcBytes *task, MpwcPiece *piece)
{
    if (task->size == 0)
        return false;
    mpwc_bytes_take_copy(task, piece, sizeof *piece);
    piece->path = mpwc_bytes_take_string(task);
    return true;
}
