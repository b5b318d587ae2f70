/* A small file that a job writes beside its result, such as that of --stats. A slip on the command
 * line must not cost the user a file: only an empty one, or an earlier one of the same kind, is
 * replaced, and atomically. "-", /dev/stderr, /dev/fd/N, pipes and devices are written as streams.
 * All of this is local, and the calls come in the order in which they stand here. */
#pragma once

#include "output/reads.h"

typedef struct {
    const char *option;    /* such as "--stats" */
    const char *earlier;   /* such as "earlier statistics" */
    const char *signature; /* a regular expression that the first 4 KiB of every such file match */
    /* Whether a padded text that starts so is one such file, with nothing added. */
    bool (*is_whole)(MpwcBytes text);
} MpwcSideKind;

/* What else the job writes, and how it was started. */
typedef struct {
    const char *output; /* NULL if the counts go to standard output */
    bool launched;
    bool may_mix; /* standard output is in use, and the launcher mixes standard error into it */
} MpwcSideContext;

typedef struct MpwcSideFile MpwcSideFile;

/* By the name alone, which may be NULL, so that every rank finds the same. */
bool mpwc_side_name_is_stdout(const char *name);

/* Fails now if it must not, or could not, be written later. Changes nothing. Borrows the kind and
 * the name. */
MPWC_CHECKED MpwcSideFile *mpwc_side_file_open(const MpwcSideKind *kind, const char *name,
                                               MpwcSideContext context, GError **error);
void mpwc_side_file_free(MpwcSideFile *side);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcSideFile, mpwc_side_file_free)

/* Fails if the two would be written to one place, other than a terminal or another device. */
MPWC_CHECKED bool mpwc_side_file_check_apart(const MpwcSideFile *side, const MpwcSideFile *other,
                                             GError **error);

/* Fails if, by any of its names, it is a file that the job reads. */
MPWC_CHECKED bool mpwc_side_file_check_unread(const MpwcSideFile *side, const MpwcReads *reads,
                                              GError **error);

/* Then writing it may wait without end, and cannot be taken back. */
bool mpwc_side_file_is_stream(const MpwcSideFile *side);

MPWC_CHECKED bool mpwc_side_file_write(const MpwcSideFile *side, const char *text, GError **error);
