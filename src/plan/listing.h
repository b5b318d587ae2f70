/* Turns the user's INPUTs into a list of files. Only rank 0 does this. */
#pragma once

#include "base/io.h"
#include "input/skipped.h"
#include "plan/roots.h"
#include "plan/selection.h"
#include "stream/piece.h"

typedef struct {
    const char *directory, *name; /* the path is the two together */
    uint64_t size;                /* 0 for a pipe */
    bool local;                   /* only rank 0 can read it, and only from start to end */
    uint32_t result;              /* for plan/results.h; 0 unless it is a part of one */
    MpwcStamp stamp;              /* from the same look as the size */
} MpwcFile;

typedef struct MpwcResults MpwcResults;

typedef struct {
    GArray *files; /* of MpwcFile */
    GStringChunk *names;
    /* Passed over or noticed on the way. */
    uint64_t hidden, special, incomplete_results;
    MpwcResults *results; /* see plan/results.h */
    MpwcRoots *roots;     /* NULL unless the config keeps them */
    bool deepened;        /* the stamps are final: see mpwc_plan_new() */
} MpwcListing;

typedef struct {
    const MpwcSelection *selection;
    const char *output;   /* never listed; may be NULL, and need not exist */
    MpwcSkipped *skipped; /* if not NULL, takes what cannot be read */
    GPtrArray *notes;     /* takes strings for the user */
    /* If not NULL, is told after each file how many there are. */
    void (*on_file)(void *self, uint64_t files);
    void *self;
    bool keeps_roots;
} MpwcListConfig;

/* `inputs` holds paths, globs and URIs. Each file is listed as often as it is to be counted. */
MPWC_CHECKED MpwcListing *mpwc_list(const GPtrArray *inputs, const MpwcListConfig *config,
                                    GError **error);
void mpwc_listing_free(MpwcListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcListing, mpwc_listing_free)

static inline const MpwcFile *mpwc_listing_file(const MpwcListing *listing, size_t i)
{
    return &g_array_index(listing->files, MpwcFile, i);
}

/* The stored bytes of all its files; 0 for NULL, which is what ranks other than 0 have. */
uint64_t mpwc_listing_bytes(const MpwcListing *listing);

/* The caller frees it. */
char *mpwc_file_path(const MpwcFile *file);

/* The whole file, for this node to read. Borrows its path. */
MpwcPiece mpwc_file_piece(const MpwcFile *file, uint64_t index, const char *path);
