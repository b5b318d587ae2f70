/* The directories of a listing. Symbolic links make them a graph, in which several paths can lead
 * to one directory. The lister reads each directory once, by the first path that it finds, and
 * records here how they are joined; the graph then tells which further paths count as well.
 *
 * A directory that lies on a loop counts once, or as often as it is named. Any other counts once
 * for each path. */
#pragma once

#include "base/error.h"

typedef struct MpwcGraph MpwcGraph;
typedef struct MpwcDirectory MpwcDirectory;

MpwcGraph *mpwc_graph_new(void);
void mpwc_graph_free(MpwcGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcGraph, mpwc_graph_free)

/* Records that `path` leads to a directory. It is an entry of `parent`, or an INPUT if that is
 * NULL. `real` is its path without links, or NULL for an entry that is not a link. Returns the
 * directory, which the graph owns, if it is new and so has yet to be read; else NULL. */
MpwcDirectory *mpwc_graph_reach(MpwcGraph *graph, MpwcDirectory *parent, const char *path,
                                const char *real);

/* `file` is the caller's number for it. */
void mpwc_directory_add_file(MpwcDirectory *directory, guint file);

typedef struct {
    /* `files` holds the directory's numbers, as guint. */
    MPWC_CHECKED bool (*visit)(void *self, const char *path, const GArray *files, GError **error);
    void *self;
} MpwcRevisitor;

/* Once all is recorded, visits each further path to a directory that has files. Fails before the
 * first visit if links multiply the paths past the limit. */
MPWC_CHECKED bool mpwc_graph_revisit(MpwcGraph *graph, MpwcRevisitor revisitor, GError **error);

/* After mpwc_graph_revisit(): a path that did not count because of a loop, or NULL. */
const char *mpwc_graph_loop(const MpwcGraph *graph);
