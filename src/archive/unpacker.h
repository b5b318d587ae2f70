/* One reader of libarchive, for the containers to build on. */
#pragma once

#include "archive/container.h"
#include "archive/libarchive.h"

typedef struct {
    const MpwcContainer *container;
    int (*prepare)(const MpwcLibarchive *library, struct archive *archive); /* sets the format */
    MpwcStream *stored;
    size_t block_bytes;
    bool has_holes; /* members may be sparse */
    /* If `size` is 0, libarchive reads the stream in order. If not, it reads at will from that many
     * bytes of the stream's file, from `origin` on, and from `tail` as if that came next. */
    uint64_t origin, size;
    MpwcBytes tail;
    MpwcMemberKind untyped; /* the kind of a member to which libarchive gives no type */
} MpwcUnpackerConfig;

typedef struct MpwcUnpacker MpwcUnpacker;

/* Borrows what the config points to. */
MPWC_CHECKED MpwcUnpacker *mpwc_unpacker_open(const MpwcUnpackerConfig *config, GError **error);
void mpwc_unpacker_free(MpwcUnpacker *unpacker);

/* Passes over some of what is left of the last member. Gives MPWC_WALK_END once that is none. */
MPWC_CHECKED MpwcWalk mpwc_unpacker_pass(MpwcUnpacker *unpacker, GError **error);
/* Passes over all of it at once, by seeking if the format allows. */
MPWC_CHECKED MpwcWalk mpwc_unpacker_skip(MpwcUnpacker *unpacker, GError **error);

/* As in MpwcContainer, but leaves the member's place to the caller. */
MPWC_CHECKED MpwcWalk mpwc_unpacker_next(MpwcUnpacker *unpacker, MpwcMember *member,
                                         GError **error);
MPWC_CHECKED bool mpwc_unpacker_read(MpwcUnpacker *unpacker, MpwcBytes *block, GError **error);

/* How far libarchive has come in its input. */
uint64_t mpwc_unpacker_position(const MpwcUnpacker *unpacker);
/* How many zeros end what it has been given of a stream, up to a few thousand. */
size_t mpwc_unpacker_last_zeros(const MpwcUnpacker *unpacker);
