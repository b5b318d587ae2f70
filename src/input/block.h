/* Text as it comes from a reader, with all that any rank needs to count it. */
#pragma once

#include "base/bytes.h"

#define MPWC_NO_LINE UINT64_MAX

/* A place in the input. */
typedef struct {
    const char *path;
    uint64_t file; /* its place in the listing */
    /* In the file's text or, if `base` is not 0, in that of the compressed blocks that follow this
     * stored byte. */
    uint64_t offset, base;
    uint64_t line;   /* how many end before it, or MPWC_NO_LINE */
    uint32_t member; /* its number in the archive that is listed, from 1; or 0 */
} MpwcPosition;

/* Rises with the files of the listing, and with the members of each. Never 0. */
static inline uint64_t mpwc_file_order(const MpwcPosition *position)
{
    return (position->file + 1) << 32 | position->member;
}

/* These two undo that. */
static inline uint64_t mpwc_file_order_place(uint64_t order)
{
    return (order >> 32) - 1;
}

static inline bool mpwc_file_order_is_member(uint64_t order)
{
    return (uint32_t)order > 0;
}

/* The file or member as a document of --once-per: the same on every rank, and mostly small. */
static inline uint64_t mpwc_file_document(const MpwcPosition *position)
{
    return ((uint64_t)position->member << 32) + position->file + 1;
}

typedef struct {
    MpwcBytes text; /* padded; starts and ends between words, lines or records */
    MpwcPosition start;
    uint32_t format; /* these two as in MpwcFraming */
    MpwcBytes context;
    uint8_t before; /* the byte before the text; LF at the start of a file */
    bool at_start;  /* of its file */
    bool shared;    /* other ranks may count other text of its file */
    bool streamed;  /* it may be handed to another rank */
    bool is_part;   /* of an earlier output, by its name */
    bool is_bundle; /* its text is other blocks: see bundle.h */
    uint32_t root;  /* as in MpwcPiece */
} MpwcBlock;

/* What messages call the file. */
const char *mpwc_shown_path(const char *path);

/* Puts the file's name before the error's message, and returns false. */
bool mpwc_name_file(const char *path, GError **error);

/* Sets an MPWC_ERROR_INPUT that names the file and the line, or else the byte. Returns false. */
bool mpwc_fail_at(const MpwcPosition *position, const char *why, GError **error);
