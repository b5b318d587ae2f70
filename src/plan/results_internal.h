/* What results.c learns while listing, for the files that judge a merge by it. */
#pragma once

#include "plan/results.h"

/* A directory with a manifest. */
typedef struct {
    char *path;
    MpwcManifest manifest;
    uint64_t files; /* in the listing, or members */
} Result;

/* A member of an archive that will be read. */
typedef struct {
    guint file;
    uint32_t number, result; /* the latter as in MpwcFile: its place among the known, from 1 */
} Member;

struct MpwcResults {
    GArray *known;        /* of Result: those with a manifest */
    GArray *members;      /* of Member; sorted once all is listed */
    bool has_other_files; /* than the parts of the known */
};

static inline const Result *result_at(const MpwcListing *listing, guint i)
{
    return &g_array_index(listing->results->known, Result, i);
}

static inline bool is_cut(const MpwcManifest *manifest)
{
    return manifest->top > 0 || manifest->min_count > 1;
}

/* A directory that is reached twice is added once, but its files are listed twice. */
static inline uint64_t times_listed(const Result *result)
{
    return result->files > 0 ? (result->files - 1) / result->manifest.parts + 1 : 1;
}

/* Fields may have different names in different corpora. */
static inline bool are_grouped_alike(const char *by, const char *other)
{
    static const char *const of_paths[] = {"file", "dir", NULL};
    return by == other || (by != NULL && other != NULL && !g_strv_contains(of_paths, by) &&
                           !g_strv_contains(of_paths, other));
}

static inline int compare_members(gconstpointer left, gconstpointer right)
{
    const Member *a = left, *b = right;
    return a->file != b->file ? (a->file > b->file) - (a->file < b->file)
                              : (a->number > b->number) - (a->number < b->number);
}
