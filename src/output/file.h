/* One file of the result, or standard output: compressed if wanted, and synced when finished. */
#pragma once

#include "codec/codec.h"

typedef struct {
    const char *staging; /* where files are made; NULL for standard output */
    const char *shown;   /* what messages call that directory */
    bool single_file;    /* messages then call each file `shown`, and not a name below it */
} MpwcPlace;

typedef struct MpwcOutFile MpwcOutFile;

/* `codec` may be NULL; its suffix is added to the name. */
MPWC_CHECKED MpwcOutFile *mpwc_out_file_open(const MpwcPlace *place, const char *name,
                                             const MpwcCodec *codec, GError **error);
void mpwc_out_file_free(MpwcOutFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcOutFile, mpwc_out_file_free)

/* Give it large blocks: without a codec, each is one write. */
MPWC_CHECKED bool mpwc_out_file_write(MpwcOutFile *file, MpwcBytes bytes, GError **error);
/* Flushes and closes it. It must still be freed. */
MPWC_CHECKED bool mpwc_out_file_finish(MpwcOutFile *file, GError **error);
