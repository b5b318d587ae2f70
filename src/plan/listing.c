#include "plan/listing.h"

#include "base/error.h"
#include "base/layout.h"
#include "base/uri.h"
#include "input/piece.h"
#include "plan/glob.h"
#include "plan/results.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const MpwcListConfig *config;
    const MpwcSelection *selection;
    MpwcListing *listing;
    bool has_output, has_stdin;
    struct stat output;
} Lister;

/* The directories that are being walked, innermost first. */
typedef struct Ancestor {
    const struct stat *status;
    const struct Ancestor *parent;
} Ancestor;

void mpwc_listing_free(MpwcListing *listing)
{
    g_array_unref(listing->files);
    g_string_chunk_free(listing->names);
    mpwc_results_free(listing->results);
    g_free(listing);
}

char *mpwc_file_path(const MpwcFile *file)
{
    return g_strconcat(file->directory, file->name, NULL);
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_output(const Lister *lister, const struct stat *status)
{
    return lister->has_output && same_file(status, &lister->output);
}

static bool is_in_output(const Lister *lister, const char *path)
{
    g_autofree char *real = lister->has_output ? realpath(path, NULL) : NULL;
    g_autofree char *parent = real != NULL ? g_path_get_dirname(real) : NULL;
    struct stat status;
    return parent != NULL && stat(parent, &status) == 0 && is_output(lister, &status);
}

/* Reports errno for a path. True if listing may go on. */
static bool unreadable(const Lister *lister, const char *directory, const char *name,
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
    if (name[0] != '_' && name[0] != '.')
        return true;
    if (g_str_has_prefix(name, MPWC_STAGING_PREFIX) ||
        (lister->selection->merging && mpwc_is_marker_name(name)))
        return false;
    lister->listing->hidden += !lister->selection->hidden;
    return lister->selection->hidden;
}

static bool matches_any(const GPtrArray *patterns, const char *name)
{
    for (guint i = 0; i < patterns->len; i++) {
        if (mpwc_glob_matches(patterns->pdata[i], name))
            return true;
    }
    return false;
}

static bool is_chosen(const MpwcSelection *selection, const char *name)
{
    return (selection->include->len == 0 || matches_any(selection->include, name)) &&
           !matches_any(selection->exclude, name);
}

static bool add_file(Lister *lister, MpwcFile file, GError **error)
{
    file.name = g_string_chunk_insert(lister->listing->names, file.name);
    g_array_append_val(lister->listing->files, file);
    return mpwc_watcher_tick(lister->config->watcher, 1, error);
}

static bool add_readable(Lister *lister, MpwcFile file, const struct stat *status, GError **error)
{
    const mode_t all = S_IRUSR | S_IRGRP | S_IROTH;
    g_autofree char *path = (status->st_mode & all) == all ? NULL : mpwc_file_path(&file);
    if (path != NULL && access(path, R_OK) != 0)
        return unreadable(lister, "", path, error);
    file.stamp = mpwc_stamp_of(status);
    return add_file(lister, file, error);
}

static bool walk(Lister *lister, const char *path, const Ancestor *self, GError **error);

static bool add_subdirectory(Lister *lister, const char *path, const struct stat *status,
                             const Ancestor *parent, GError **error)
{
    if (lister->selection->subdirs == MPWC_SUBDIRS_IGNORE || is_output(lister, status))
        return true;
    if (lister->selection->subdirs == MPWC_SUBDIRS_REFUSE)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it is a subdirectory, and -D ...input.dir.recursive is false", path);
    for (const Ancestor *ancestor = parent; ancestor != NULL; ancestor = ancestor->parent) {
        if (same_file(ancestor->status, status))
            return true;
    }
    return walk(lister, path, &(Ancestor){status, parent}, error);
}

static bool add_entry(Lister *lister, int fd, MpwcFile file, const Ancestor *parent, GError **error)
{
    struct stat status;
    bool found = fstatat(fd, file.name, &status, AT_SYMLINK_NOFOLLOW) == 0;
    bool is_link = found && S_ISLNK(status.st_mode);
    if (is_link)
        found = fstatat(fd, file.name, &status, 0) == 0;
    int reason = errno;
    g_autofree char *path =
        is_link || (found && S_ISDIR(status.st_mode)) ? mpwc_file_path(&file) : NULL;
    if (found && S_ISDIR(status.st_mode))
        return add_subdirectory(lister, path, &status, parent, error);
    /* What cannot be examined for another reason may be a directory, which names do not choose. */
    if ((found || reason == ENOENT) && !is_chosen(lister->selection, file.name))
        return true;
    errno = reason;
    if (!found)
        return unreadable(lister, file.directory, file.name, error);
    lister->listing->special += !S_ISREG(status.st_mode);
    if (!S_ISREG(status.st_mode) || (is_link && is_in_output(lister, path)))
        return true;
    file.size = (uint64_t)status.st_size;
    return add_readable(lister, file, &status, error);
}

static bool walk(Lister *lister, const char *path, const Ancestor *self, GError **error)
{
    g_autoptr(GPtrArray) names = mpwc_directory_names(path);
    int fd = names != NULL ? open(path, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
    if (fd < 0)
        return unreadable(lister, "", path, error);
    g_autofree char *prefix = g_build_path("/", path, "/", NULL);
    MpwcFile file = {.directory = g_string_chunk_insert(lister->listing->names, prefix)};
    bool listed =
        !lister->selection->merging || mpwc_results_add(lister->listing, path, names, error);
    for (guint i = 0; listed && i < names->len; i++) {
        file.name = names->pdata[i];
        listed = !is_visible(lister, file.name) || add_entry(lister, fd, file, self, error);
    }
    close(fd);
    return listed;
}

/* Adds a path that was named, or that a glob matched. */
static bool add_path(Lister *lister, const char *path, bool named, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return unreadable(lister, "", path, error);
    if (is_output(lister, &status) || is_in_output(lister, path))
        return !named || mpwc_fail(error, MPWC_ERROR_FAILED,
                                   "%s: an INPUT cannot be the OUTPUT or lie in it; write the "
                                   "result elsewhere",
                                   path);
    if (S_ISDIR(status.st_mode))
        return walk(lister, path, &(Ancestor){&status, NULL}, error);
    bool regular = S_ISREG(status.st_mode);
    if (!regular && !named) {
        lister->listing->special++;
        return true;
    }
    /* These names mean something else in every process. */
    bool local = !regular || g_str_has_prefix(path, "/dev/fd/") || g_str_has_prefix(path, "/proc/");
    MpwcFile file = {"", path, regular ? (uint64_t)status.st_size : 0, local};
    return add_readable(lister, file, &status, error);
}

static bool add_glob(Lister *lister, const char *glob, GError **error)
{
    g_autoptr(GPtrArray) patterns = mpwc_glob_alternatives(glob, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; patterns != NULL && i < patterns->len; i++) {
        guint before = paths->len;
        uint64_t hidden = lister->listing->hidden;
        if (!mpwc_glob_expand(patterns->pdata[i], is_visible, lister, paths, error))
            return false;
        if (paths->len == before)
            return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: no file matches%s",
                             (const char *)patterns->pdata[i],
                             lister->listing->hidden > hidden ? " without --hidden" : "");
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        if (g_hash_table_add(seen, paths->pdata[i]) &&
            !add_path(lister, paths->pdata[i], false, error))
            return false;
    }
    return patterns != NULL;
}

static bool add_input(Lister *lister, const char *input, GError **error)
{
    if (g_str_equal(input, MPWC_STDIN_PATH) || g_str_equal(input, "/dev/stdin")) {
        if (lister->has_stdin)
            return mpwc_fail(error, MPWC_ERROR_USAGE, "standard input can be read only once");
        lister->has_stdin = true;
        return add_file(lister, (MpwcFile){"", MPWC_STDIN_PATH, 0, true}, error);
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

MpwcListing *mpwc_list(const GPtrArray *inputs, const MpwcListConfig *config, GError **error)
{
    g_autoptr(MpwcListing) listing = g_new0(MpwcListing, 1);
    listing->files = g_array_new(FALSE, FALSE, sizeof(MpwcFile));
    listing->names = g_string_chunk_new(64 * MPWC_KIB);
    listing->results = mpwc_results_new();
    Lister lister = {config, config->selection, listing, .has_stdin = false};
    lister.has_output = config->output != NULL && stat(config->output, &lister.output) == 0;
    for (guint i = 0; i < inputs->len; i++) {
        if (!add_input(&lister, inputs->pdata[i], error))
            return NULL;
    }
    return mpwc_results_check_sum(listing, error) ? g_steal_pointer(&listing) : NULL;
}
