#include "plan/listing.h"

#include "base/entries.h"
#include "base/error.h"
#include "base/message.h"
#include "base/uri.h"
#include "plan/glob.h"
#include "plan/graph.h"
#include "plan/results.h"
#include "plan/revalidate.h"
#include "result/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const MpwcListConfig *config;
    const MpwcSelection *selection;
    MpwcListing *listing;
    MpwcGraph *graph;
    GArray *links; /* of Link */
    MpwcMount mount;
    char *output_name; /* the last of its real path; NULL if there is no OUTPUT yet */
    struct stat output;
    bool has_stdin, has_double_star;
    bool has_chosen, has_rejected; /* what --include and --exclude did in directories */
} Lister;

/* A link to a directory. Links are followed last, so that a directory is read by the path with the
 * fewest: the kernel follows only 40 in one path. */
typedef struct {
    MpwcDirectory *parent;
    const char *path;
} Link;

void mpwc_listing_free(MpwcListing *listing)
{
    g_array_unref(listing->files);
    g_string_chunk_free(listing->names);
    mpwc_results_free(listing->results);
    g_clear_pointer(&listing->roots, mpwc_roots_free);
    g_free(listing);
}

uint64_t mpwc_listing_bytes(const MpwcListing *listing)
{
    uint64_t bytes = 0;
    for (guint i = 0; listing != NULL && i < listing->files->len; i++)
        bytes += mpwc_listing_file(listing, i)->size;
    return bytes;
}

char *mpwc_file_path(const MpwcFile *file)
{
    return g_strconcat(file->directory, file->name, NULL);
}

MpwcPiece mpwc_file_piece(const MpwcFile *file, uint64_t index, const char *path)
{
    return (MpwcPiece){
        path,       index,       file->size,        0,
        file->size, file->stamp, mpwc_stamp_node(), .slow = file->local && file->size == 0};
}

static char *real_name(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real != NULL ? g_path_get_basename(real) : NULL;
}

/* Inode numbers can repeat on one device, and real paths differ between mounts: so this goes by the
 * number and the last name. */
static bool is_output(const Lister *lister, const char *directory, const char *name,
                      const struct stat *status)
{
    if (lister->output_name == NULL || status->st_dev != lister->output.st_dev ||
        status->st_ino != lister->output.st_ino)
        return false;
    g_autofree char *path = g_strconcat(directory, name, NULL);
    g_autofree char *last = real_name(path);
    return last == NULL || g_str_equal(last, lister->output_name);
}

static bool is_in_output(const Lister *lister, const char *path)
{
    g_autofree char *real = lister->output_name != NULL ? realpath(path, NULL) : NULL;
    g_autofree char *parent = real != NULL ? g_path_get_dirname(real) : NULL;
    struct stat status;
    return parent != NULL && stat(parent, &status) == 0 && is_output(lister, "", parent, &status);
}

/* Reports errno for a path. True if listing may go on. */
static MPWC_CHECKED bool unreadable(const Lister *lister, const char *directory, const char *name,
                                    GError **error)
{
    int reason = errno;
    g_autofree char *path = g_strconcat(directory, name, NULL);
    bool broken = reason == ENOENT && g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    mpwc_fail(error, MPWC_ERROR_INPUT, "%s: %s", path,
              broken ? "it is a broken symbolic link" : g_strerror(reason));
    return mpwc_skipped_absorb(lister->config->skipped, error);
}

static bool is_visible(void *self, const char *name)
{
    Lister *lister = self;
    MpwcVerdict verdict = mpwc_selection_judge_match(lister->selection, name);
    lister->listing->hidden += verdict == MPWC_NAME_HIDDEN;
    return verdict == MPWC_NAME_CHOSEN;
}

static void append(Lister *lister, MpwcFile file)
{
    g_array_append_val(lister->listing->files, file);
    if (lister->config->on_file != NULL)
        lister->config->on_file(lister->config->self, lister->listing->files->len);
}

/* `parent` is NULL for a file that was not found in a directory. */
static MPWC_CHECKED bool add_file(Lister *lister, MpwcDirectory *parent, MpwcFile file,
                                  struct stat *status, GError **error)
{
    const mode_t all = S_IRUSR | S_IRGRP | S_IROTH;
    bool stale =
        !file.local && mpwc_may_be_stale(&lister->mount, file.directory, file.name, status);
    if (stale || (status->st_mode & all) != all) {
        g_autofree char *path = mpwc_file_path(&file);
        if (stale ? !mpwc_revalidate(path, status) : access(path, R_OK) != 0)
            return unreadable(lister, "", path, error);
    }
    file.name = g_string_chunk_insert(lister->listing->names, file.name);
    file.size = S_ISREG(status->st_mode) ? (uint64_t)status->st_size : 0;
    file.stamp = mpwc_stamp_of(status);
    if (parent != NULL)
        mpwc_directory_add_file(parent, lister->listing->files->len);
    append(lister, file);
    return true;
}

static const char *keep_prefix(Lister *lister, const char *directory)
{
    g_autofree char *prefix = g_build_path("/", directory, "/", NULL);
    return g_string_chunk_insert(lister->listing->names, prefix);
}

static MPWC_CHECKED bool walk(Lister *lister, MpwcDirectory *parent, const char *path,
                              const char *real, GError **error);

static MPWC_CHECKED bool add_subdirectory(Lister *lister, MpwcDirectory *parent, const char *path,
                                          bool is_link, GError **error)
{
    if (lister->selection->subdirs == MPWC_SUBDIRS_IGNORE)
        return true;
    if (lister->selection->subdirs == MPWC_SUBDIRS_REFUSE)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it is a subdirectory, and -D ...input.dir.recursive is false", path);
    if (!is_link)
        return walk(lister, parent, path, NULL, error);
    Link link = {parent, g_string_chunk_insert(lister->listing->names, path)};
    g_array_append_val(lister->links, link);
    return true;
}

/* `file.name` is one of the names of an MpwcEntries, whose descriptor is `fd`. Sets *chosen if it
 * is to be read or entered. */
static MPWC_CHECKED bool add_entry(Lister *lister, MpwcDirectory *parent, int fd, MpwcFile file,
                                   bool *chosen, GError **error)
{
    MpwcVerdict verdict = mpwc_selection_judge_name(lister->selection, file.name);
    /* An archive is a directory, which --include does not judge. */
    if (verdict == MPWC_NAME_NOT_INCLUDED && mpwc_container_of_name(file.name) != NULL)
        verdict = MPWC_NAME_CHOSEN;
    lister->listing->hidden += verdict == MPWC_NAME_HIDDEN;
    lister->has_rejected |= verdict == MPWC_NAME_EXCLUDED ||
                            (verdict == MPWC_NAME_HIDDEN && lister->selection->include->len > 0);
    if (verdict != MPWC_NAME_CHOSEN && verdict != MPWC_NAME_NOT_INCLUDED)
        return true;

    /* The type is enough for a subdirectory that cannot be OUTPUT, and for a file not included. */
    int type = mpwc_entry_type(file.name);
    struct stat status = {.st_mode = (mode_t)DTTOIF(type)};
    bool known = type == DT_DIR ? lister->output_name == NULL
                                : type == DT_REG && verdict == MPWC_NAME_NOT_INCLUDED;
    bool found = known || fstatat(fd, file.name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    bool is_link = found && S_ISLNK(status.st_mode);
    if (is_link)
        found = fstatat(fd, file.name, &status, 0) == 0;
    int reason = errno;
    if (found && !known && is_output(lister, file.directory, file.name, &status))
        return true;
    g_autofree char *path =
        is_link || (found && S_ISDIR(status.st_mode)) ? mpwc_file_path(&file) : NULL;
    if (found && S_ISDIR(status.st_mode)) {
        *chosen = lister->selection->subdirs == MPWC_SUBDIRS_ENTER;
        return add_subdirectory(lister, parent, path, is_link, error);
    }
    /* What cannot be examined for another reason may be a directory, which is always included. */
    if ((found || reason == ENOENT) && verdict == MPWC_NAME_NOT_INCLUDED) {
        lister->has_rejected = true;
        return true;
    }
    errno = reason;
    if (!found)
        return unreadable(lister, file.directory, file.name, error);
    lister->listing->special += !S_ISREG(status.st_mode);
    if (!S_ISREG(status.st_mode) || (is_link && is_in_output(lister, path)))
        return true;
    lister->has_chosen = *chosen = true;
    return add_file(lister, parent, file, &status, error);
}

/* Reads a directory, unless another path has led to it. The arguments are mpwc_graph_reach()'s. */
static MPWC_CHECKED bool walk(Lister *lister, MpwcDirectory *parent, const char *path,
                              const char *real, GError **error)
{
    MpwcDirectory *directory = mpwc_graph_reach(lister->graph, parent, path, real);
    if (directory == NULL)
        return true;
    g_auto(MpwcEntries) entries = {0};
    if (!mpwc_entries_read(&entries, path))
        return unreadable(lister, "", path, error);
    const GPtrArray *names = entries.names;
    MpwcFile file = {.directory = keep_prefix(lister, path)};
    const guint first = lister->listing->files->len;
    g_autoptr(GPtrArray) chosen = lister->selection->merging ? g_ptr_array_new() : NULL;
    for (guint i = 0; i < names->len; i++) {
        bool is_chosen = false;
        file.name = names->pdata[i];
        if (!add_entry(lister, directory, dirfd(entries.stream), file, &is_chosen, error))
            return false;
        if (chosen != NULL && is_chosen)
            g_ptr_array_add(chosen, names->pdata[i]);
    }
    return chosen == NULL || mpwc_results_add(lister->listing, path, names, chosen, first, error);
}

/* Adds a directory's files under one more path. */
static MPWC_CHECKED bool add_again(void *self, const char *path, const GArray *files,
                                   GError **error)
{
    Lister *lister = self;
    if (access(path, F_OK) != 0) /* it may hold too many links, or be too long */
        return unreadable(lister, "", path, error);
    const char *prefix = keep_prefix(lister, path);
    for (guint i = 0; i < files->len; i++) {
        MpwcFile file = *mpwc_listing_file(lister->listing, g_array_index(files, guint, i));
        file.directory = prefix;
        append(lister, file);
    }
    return true;
}

static MPWC_CHECKED bool follow_links(Lister *lister, GError **error)
{
    for (guint i = 0; i < lister->links->len; i++) {
        Link link = g_array_index(lister->links, Link, i);
        g_autofree char *real = realpath(link.path, NULL);
        if (real != NULL ? !walk(lister, link.parent, link.path, real, error)
                         : !unreadable(lister, "", link.path, error))
            return false;
    }
    if (!mpwc_graph_revisit(lister->graph, (MpwcRevisitor){add_again, lister}, error))
        return false;
    const char *loop = mpwc_graph_loop(lister->graph);
    if (loop != NULL)
        mpwc_add_note(lister->config->notes,
                      "symbolic links form a loop at %s; each directory on a "
                      "loop was read once",
                      loop);
    return true;
}

/* Adds a path that was named, or that a glob matched. */
static MPWC_CHECKED bool add_path(Lister *lister, const char *path, bool named, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return unreadable(lister, "", path, error);
    if (is_output(lister, "", path, &status) || is_in_output(lister, path))
        return !named || mpwc_fail(error, MPWC_ERROR_FAILED,
                                   "%s: an INPUT cannot be the OUTPUT or lie in it; write the "
                                   "result elsewhere",
                                   path);
    mpwc_roots_add(lister->listing->roots, path, S_ISDIR(status.st_mode));
    if (S_ISDIR(status.st_mode)) {
        /* A directory that can be read has no real path if one above it cannot be searched. */
        g_autofree char *real = realpath(path, NULL);
        return walk(lister, NULL, path, real != NULL ? real : path, error);
    }
    bool regular = S_ISREG(status.st_mode);
    if (!regular && !named) {
        lister->listing->special++;
        return true;
    }
    /* These names mean something else in every process. */
    bool local = !regular || g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/");
    /* A glob can match a file whose bare name would stand for standard input. */
    MpwcFile file = {g_str_equal(path, MPWC_STDIN_PATH) ? "./" : "", path, .local = local};
    return add_file(lister, NULL, file, &status, error);
}

/* Python and DuckDB mean any depth by it. At the end of a glob it comes to that. */
static void note_double_star(Lister *lister, const char *glob)
{
    if (lister->has_double_star || strstr(glob, "**/") == NULL)
        return;
    lister->has_double_star = true;
    mpwc_add_note(lister->config->notes,
                  "%s: ** stands for one directory, as in Hadoop; to read every "
                  "depth, give the top directory and --include",
                  glob);
}

static MPWC_CHECKED bool add_glob(Lister *lister, const char *glob, GError **error)
{
    g_autoptr(GPtrArray) patterns = mpwc_glob_alternatives(glob, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(MpwcGlobber) globber = mpwc_globber_new(is_visible, lister);
    for (guint i = 0; patterns != NULL && i < patterns->len; i++) {
        guint before = paths->len;
        uint64_t hidden = lister->listing->hidden;
        if (!mpwc_globber_expand(globber, patterns->pdata[i], paths, error))
            return false;
        if (paths->len == before)
            return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: no file matches%s",
                             (const char *)patterns->pdata[i],
                             lister->listing->hidden > hidden ? " without --hidden" : "");
    }
    note_double_star(lister, glob);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_add(seen, paths->pdata[i]) &&
            !add_path(lister, paths->pdata[i], false, error))
            return false;
    }
    return patterns != NULL;
}

static MPWC_CHECKED bool add_input(Lister *lister, const char *input, GError **error)
{
    if (g_str_equal(input, MPWC_STDIN_PATH) || g_str_equal(input, "/dev/stdin")) {
        if (lister->has_stdin)
            return mpwc_fail(error, MPWC_ERROR_USAGE, "standard input can be read only once");
        lister->has_stdin = true;
        append(lister, (MpwcFile){"", MPWC_STDIN_PATH, 0, true});
        return true;
    }
    g_autofree char *path = mpwc_local_path(input, error);
    struct stat status;
    if (path == NULL)
        return false;
    if (lstat(path, &status) == 0)
        return add_path(lister, path, true, error);
    if (mpwc_glob_has_magic(path))
        return add_glob(lister, path, error);
    return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", path);
}

/* Patterns that choose nothing are most likely mistyped. */
static MPWC_CHECKED bool check_selection(const Lister *lister, GError **error)
{
    if (lister->has_chosen || !lister->has_rejected)
        return true;
    const char *cause = mpwc_selection_culprit(lister->selection);
    if (lister->listing->files->len == 0)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s no file to count; mpwc --list INPUT shows the names to choose from%s",
                         cause, lister->listing->hidden > 0 ? ", and more with --hidden" : "");
    mpwc_add_note(lister->config->notes, "%s none of the files in directories", cause);
    return true;
}

static MPWC_CHECKED bool add_inputs(Lister *lister, const GPtrArray *inputs, GError **error)
{
    for (guint i = 0; i < inputs->len; i++) {
        if (!add_input(lister, inputs->pdata[i], error))
            return false;
    }
    return follow_links(lister, error) && check_selection(lister, error) &&
           (!lister->selection->merging ||
            mpwc_results_conclude(lister->listing, lister->selection, error));
}

MpwcListing *mpwc_list(const GPtrArray *inputs, const MpwcListConfig *config, GError **error)
{
    g_autoptr(MpwcListing) listing = g_new0(MpwcListing, 1);
    listing->files = g_array_new(FALSE, FALSE, sizeof(MpwcFile));
    listing->names = g_string_chunk_new(64 * MPWC_KIB);
    listing->results = mpwc_results_new();
    listing->roots = config->keeps_roots ? mpwc_roots_new() : NULL;
    g_autoptr(MpwcGraph) graph = mpwc_graph_new();
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(Link));
    Lister lister = {config, config->selection, listing, graph, links, .has_stdin = false};
    if (config->output != NULL && stat(config->output, &lister.output) == 0) {
        lister.output_name = real_name(config->output);
        if (lister.output_name == NULL)
            lister.output_name = g_path_get_basename(config->output);
    }
    bool listed = add_inputs(&lister, inputs, error);
    g_free(lister.output_name);
    return listed ? g_steal_pointer(&listing) : NULL;
}
