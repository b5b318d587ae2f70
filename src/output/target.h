/* The rules for OUTPUT, which rank 0 applies. The result is always written in a staging directory;
 * of that, --single-file keeps only the one part. */
#pragma once

#include "codec/codec.h"
#include "output/earlier.h"
#include "plan/manifest.h"
#include "result/format.h"

typedef struct {
    const char *name; /* as the user gave it */
    bool overwrite, single_file;
    MpwcLikeness likeness;
    const MpwcCodec *codec; /* or NULL */
    const MpwcRowFormat *format;

    /* Set by mpwc_target_check(). */
    char *path; /* that the result is to get */
    char *near; /* the nearest directory above it that exists */
} MpwcTarget;

/* Checks that the result may go there. */
MPWC_CHECKED bool mpwc_target_check(MpwcTarget *target, GError **error);
void mpwc_target_clear(MpwcTarget *target);

/* Makes a staging directory, and returns its path. */
MPWC_CHECKED char *mpwc_target_stage(const MpwcTarget *target, GError **error);

/* Tries on a staging directory what a commit will need of the file system. It is then fit only to
 * be discarded. */
MPWC_CHECKED bool mpwc_target_rehearse(const MpwcTarget *target, const char *staging,
                                       GError **error);

/* Checks the target again, completes the result, makes its missing parents, and commits. */
MPWC_CHECKED bool mpwc_target_commit(const MpwcTarget *target, const char *staging,
                                     const MpwcManifest *manifest, GError **error);
