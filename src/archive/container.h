/* Formats that hold files. A new one is a file that defines an MpwcContainer, and a row in
 * container.c. Errors name neither the archive nor the member. */
#pragma once

#include "stream/piece.h"
#include "stream/stream.h"

typedef enum {
    MPWC_MEMBER_FILE,
    MPWC_MEMBER_ENCRYPTED,
    MPWC_MEMBER_CONTINUED, /* the rest of a file that starts in another volume */
    MPWC_MEMBER_DIRECTORY,
    MPWC_MEMBER_LINK, /* or a device or named pipe: it has no text of its own */
} MpwcMemberKind;

typedef struct {
    const char *name; /* as stored; good until the next member */
    MpwcMemberKind kind;
    uint64_t size; /* unpacked; reading gives no more, and fails if there is less */
    /* If the container is divisible: a piece that starts with this member has these as its `begin`
     * and its `resume`. Places rise from 0, and stay below the archive's size. */
    uint64_t place, resume;
} MpwcMember;

typedef enum {
    MPWC_WALK_MEMBER,
    MPWC_WALK_BUSY, /* it is passing over a long member: call again */
    MPWC_WALK_END,  /* of the piece, all of whose stored bytes then count as read */
    MPWC_WALK_FAILED,
} MpwcWalk;

typedef struct {
    MpwcStream *stored; /* the piece, decoded if the archive is compressed as a whole */
    const MpwcPiece *piece;
    size_t block_bytes;
    bool skims; /* no member will be read, and `stored` is a plain, whole file */
} MpwcWalkConfig;

typedef struct {
    const char *name;
    const char *const *suffixes; /* ends with NULL */
    bool (*matches)(MpwcBytes head);
    bool seeks;     /* it cannot be read from a pipe, or through a decoder */
    bool divisible; /* a walk can start at any member */
    unsigned cost;  /* the time to read and count a stored byte, in plain bytes */

    /* Starts a walk over the members of a piece. Borrows what the config points to. */
    MPWC_CHECKED void *(*open)(const MpwcWalkConfig *config, GError **error);
    /* Passes over what is left of the last member. A failure ends the walk. */
    MPWC_CHECKED MpwcWalk (*next)(void *walk, MpwcMember *member, GError **error);
    /* As MpwcStream.read, for the last member. The walk may go on after a failure. */
    MPWC_CHECKED bool (*read)(void *walk, MpwcBytes *block, GError **error);
    void (*close)(void *walk);
} MpwcContainer;

/* Each returns NULL if there is none. A name may end in a suffix of compression as well. */
const MpwcContainer *mpwc_container_of_name(const char *path);
const MpwcContainer *mpwc_container_of_content(MpwcBytes head);
