/* An archive as the directory that it holds: which of its members count, and their bytes. */
#pragma once

#include "archive/container.h"

/* In one archive. With a listing's 2^32 files, documents are then numbered within 63 bits. */
#define MPWC_MEMBERS_LIMIT ((uint32_t)1 << 30)

/* What the listing's options make of a member's path. */
typedef enum {
    MPWC_FATE_READ,
    MPWC_FATE_HIDDEN,
    MPWC_FATE_REJECTED, /* by --include or --exclude */
    MPWC_FATE_IGNORED,  /* without a note: its name is reserved, or subdirectories are ignored */
    MPWC_FATE_TOO_DEEP, /* it is in a subdirectory, and those are refused */
} MpwcFate;

/* Judges a member by its path in the archive. Sets *judged to the length of the part that decided.
 */
typedef struct {
    MpwcFate (*judge)(const void *self, const char *path, size_t *judged);
    const void *self;
} MpwcMemberFilter;

/* Only uint64_t, so that tallies can be summed as arrays. */
typedef struct {
    uint64_t archives, files;
    uint64_t hidden, rejected, links; /* passed over */
} MpwcMemberTally;

typedef struct MpwcMembers MpwcMembers;

/* Borrows what the config points to. */
MPWC_CHECKED MpwcMembers *mpwc_members_open(const MpwcContainer *container,
                                            const MpwcWalkConfig *config, MpwcMemberFilter filter,
                                            GError **error);
void mpwc_members_free(MpwcMembers *members);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcMembers, mpwc_members_free)

/* A member, as the walk and the filter have found it. */
typedef struct {
    MpwcMember member;
    const char *path; /* the archive's and its own; good until the next */
    uint32_t number;  /* in the archive, from 1 */
    bool chosen;      /* it is to be counted */
    bool repeats;     /* an earlier member that this walk chose has the same path */
    bool may_lead;    /* the tally is the same if another piece starts here */
} MpwcArchiveEntry;

/* As MpwcContainer.next. Sets entry->number even if it fails. */
MPWC_CHECKED MpwcWalk mpwc_members_next(MpwcMembers *members, MpwcArchiveEntry *entry,
                                        MpwcMemberTally *tally, GError **error);

/* The bytes of the last entry, which is a file. Free the stream before the next. */
MpwcStream *mpwc_members_stream(MpwcMembers *members);
