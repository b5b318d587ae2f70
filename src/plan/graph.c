#include "plan/graph.h"

#include "base/error.h"

#include <limits.h>
#include <stdint.h>
#include <string.h>

/* Each level of a diamond of links doubles the paths. Either figure alone is met by honest input:
 * many links to one small directory, or a large tree that is named twice. */
#define PATHS_LIMIT   1000
#define REPEATS_LIMIT 1000000
/* No path that can be opened has more names. */
#define DEPTH_LIMIT (PATH_MAX / 2)

#define NAMES_BLOCK_BYTES 65536

typedef struct Edge {
    MpwcDirectory *target;
    const char *path; /* below the first path to its parent */
    bool first;       /* the target was read by this path */
    bool named_again;
    struct Edge *next, *next_found; /* in its parent; in the whole graph */
} Edge;

struct MpwcDirectory {
    const char *real;
    Edge *edges;
    GArray *files; /* NULL until there is one */
    bool named, on_loop;
    uint64_t revisits;

    /* For find_loops(). */
    guint order, low;
    bool open;
    Edge *unexplored;
    MpwcDirectory *caller, *below;
};

struct MpwcGraph {
    /* By real path. Inode numbers will not do: over NFS, those of btrfs subvolumes repeat. */
    GHashTable *directories;
    GStringChunk *names;
    MpwcDirectory inputs; /* stands above the INPUTs */
    Edge *found, **found_end;
    const char *loop;
    uint64_t repeats;
};

static void free_directory(void *self)
{
    MpwcDirectory *directory = self;
    g_clear_pointer(&directory->files, g_array_unref);
    g_free(directory);
}

MpwcGraph *mpwc_graph_new(void)
{
    MpwcGraph *graph = g_new0(MpwcGraph, 1);
    graph->directories = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_directory);
    graph->names = g_string_chunk_new(NAMES_BLOCK_BYTES);
    graph->found_end = &graph->found;
    return graph;
}

void mpwc_graph_free(MpwcGraph *graph)
{
    for (Edge *edge = graph->found, *next; edge != NULL; edge = next) {
        next = edge->next_found;
        g_free(edge);
    }
    g_hash_table_unref(graph->directories);
    g_string_chunk_free(graph->names);
    g_free(graph);
}

static const char *last_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

MpwcDirectory *mpwc_graph_reach(MpwcGraph *graph, MpwcDirectory *parent, const char *path,
                                const char *real)
{
    g_autofree char *key =
        real != NULL ? g_strdup(real) : g_build_filename(parent->real, last_name(path), NULL);
    MpwcDirectory *target = g_hash_table_lookup(graph->directories, key);
    bool first = target == NULL;
    if (first) {
        char *kept = g_string_chunk_insert(graph->names, key);
        target = g_new0(MpwcDirectory, 1);
        target->real = kept;
        g_hash_table_insert(graph->directories, kept, target);
    }
    bool named = parent == NULL;
    Edge **edges = named ? &graph->inputs.edges : &parent->edges;
    Edge *edge = g_new(Edge, 1);
    *edge = (Edge){target, g_string_chunk_insert(graph->names, path), first, named && target->named,
                   .next = *edges};
    *edges = *graph->found_end = edge;
    graph->found_end = &edge->next_found;
    target->named |= named;
    return first ? target : NULL;
}

void mpwc_directory_add_file(MpwcDirectory *directory, guint file)
{
    if (directory->files == NULL)
        directory->files = g_array_new(FALSE, FALSE, sizeof file);
    g_array_append_val(directory->files, file);
}

/* Takes the strongly connected component that begins at `root` off the stack. */
static void close_component(MpwcDirectory **stack, const MpwcDirectory *root)
{
    bool several = *stack != root;
    for (bool closed = false; !closed && *stack != NULL; *stack = (*stack)->below) {
        (*stack)->open = false;
        (*stack)->on_loop |= several;
        closed = *stack == root;
    }
}

/* Tarjan's algorithm. It does not recurse, as a ring of links can be of any length. */
static void find_loops(MpwcDirectory *at)
{
    MpwcDirectory *stack = NULL;
    for (guint order = 0; at != NULL;) {
        if (at->order == 0) {
            at->order = at->low = ++order;
            at->open = true;
            at->unexplored = at->edges;
            at->below = stack;
            stack = at;
        }
        if (at->unexplored == NULL) {
            if (at->low == at->order)
                close_component(&stack, at);
            at = at->caller;
        } else if (at->unexplored->target->order == 0) {
            at->unexplored->target->caller = at;
            at = at->unexplored->target;
        } else {
            const MpwcDirectory *target = at->unexplored->target;
            at->on_loop |= target == at;
            at->low = target->open ? MIN(at->low, target->low) : at->low;
            at->unexplored = at->unexplored->next;
        }
    }
}

/* First paths form a tree, so no loop is left among the edges that count. */
static bool counts(const Edge *edge)
{
    return edge->first || edge->named_again || !edge->target->on_loop;
}

/* A dry run of revisit(), which takes no memory. */
static MPWC_CHECKED bool weigh(MpwcGraph *graph, const Edge *edge, guint depth, GError **error)
{
    MpwcDirectory *directory = edge->target;
    graph->repeats += 1 + (directory->files != NULL ? directory->files->len : 0);
    if ((++directory->revisits >= PATHS_LIMIT && graph->repeats > REPEATS_LIMIT) ||
        depth > DEPTH_LIMIT)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: symbolic links lead to this directory by too many paths, and each "
                         "would count it again; remove the links, or --exclude them",
                         directory->real);
    for (const Edge *below = directory->edges; below != NULL; below = below->next) {
        if (!counts(below))
            graph->repeats++;
        else if (!weigh(graph, below, depth + 1, error))
            return false;
    }
    return true;
}

static MPWC_CHECKED bool revisit(const MpwcDirectory *directory, const char *path,
                                 MpwcRevisitor revisitor, GError **error)
{
    if (directory->files != NULL && !revisitor.visit(revisitor.self, path, directory->files, error))
        return false;
    for (const Edge *edge = directory->edges; edge != NULL; edge = edge->next) {
        g_autofree char *below =
            counts(edge) ? g_build_filename(path, last_name(edge->path), NULL) : NULL;
        if (below != NULL && !revisit(edge->target, below, revisitor, error))
            return false;
    }
    return true;
}

bool mpwc_graph_revisit(MpwcGraph *graph, MpwcRevisitor revisitor, GError **error)
{
    find_loops(&graph->inputs);
    for (const Edge *edge = graph->found; edge != NULL; edge = edge->next_found) {
        if (graph->loop == NULL && !counts(edge))
            graph->loop = edge->path;
        if (!edge->first && counts(edge) && !weigh(graph, edge, 0, error))
            return false;
    }
    for (const Edge *edge = graph->found; edge != NULL; edge = edge->next_found) {
        if (!edge->first && counts(edge) && !revisit(edge->target, edge->path, revisitor, error))
            return false;
    }
    return true;
}

const char *mpwc_graph_loop(const MpwcGraph *graph)
{
    return graph->loop;
}
