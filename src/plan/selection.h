/* The rules by which names found in a directory are read or passed over. They look at no file, so
 * any rank can apply them. */
#pragma once

#include "archive/members.h"

typedef enum {
    MPWC_SUBDIRS_ENTER,
    MPWC_SUBDIRS_IGNORE,
    MPWC_SUBDIRS_REFUSE,
} MpwcSubdirs;

typedef struct {
    GPtrArray *include, *exclude; /* globs without braces */
    bool hidden;
    MpwcSubdirs subdirs;
    bool merging;
} MpwcSelection;

typedef enum {
    MPWC_NAME_CHOSEN,
    MPWC_NAME_RESERVED,     /* mpwc's own, and never an input */
    MPWC_NAME_HIDDEN,       /* --hidden would let it through */
    MPWC_NAME_EXCLUDED,     /* for a directory, so is all that lies below it */
    MPWC_NAME_NOT_INCLUDED, /* holds for a file only: a directory of this name is entered */
} MpwcVerdict;

/* For a name that a wildcard of an INPUT matched, where --include and --exclude have no say. */
MpwcVerdict mpwc_selection_judge_match(const MpwcSelection *selection, const char *name);

/* For a name in a directory. */
MpwcVerdict mpwc_selection_judge_name(const MpwcSelection *selection, const char *name);

/* For a file's path below a directory: the verdict on the first name that a walk would stop at.
 * Empty names, "." and ".." are not judged. `subdirs` is left to the caller. */
MpwcVerdict mpwc_selection_judge_path(const MpwcSelection *selection, const char *path);

/* The same rules, and `subdirs`, for the members of archives. Borrows the selection. */
MpwcMemberFilter mpwc_selection_filter(const MpwcSelection *selection);

/* For a message about patterns that chose nothing: "--include leaves", or the like. */
const char *mpwc_selection_culprit(const MpwcSelection *selection);
