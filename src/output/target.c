#include "output/target.h"

#include "base/error.h"
#include "base/io.h"
#include "output/earlier.h"
#include "output/file.h"
#include "output/paths.h"
#include "output/staging.h"
#include "result/layout.h"
#include "stream/identify.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool is_replacing(const MpwcTarget *target)
{
    return target->overwrite && g_file_test(target->path, G_FILE_TEST_EXISTS);
}

/* Sets *model to a file whose mode and group the new files are to get, if there is one. */
static MPWC_CHECKED bool check_earlier(const MpwcTarget *target, char **model, GError **error)
{
    if (!target->single_file)
        return mpwc_earlier_check_directory(target->path, &target->likeness, model, error);
    *model = g_strdup(target->path);
    return mpwc_earlier_check_file(target->path, &target->likeness, error);
}

/* Below a missing directory, lstat() does not look at the names. */
static bool has_long_name(const char *path)
{
    for (size_t n; *path != '\0'; path += n + (path[n] == '/')) {
        if ((n = strcspn(path, "/")) > NAME_MAX)
            return true;
    }
    return false;
}

static MPWC_CHECKED bool check_existing(MpwcTarget *target, GError **error)
{
    if (!target->overwrite)
        return mpwc_fail(error, MPWC_ERROR_FAILED,
                         "%s: it already exists; choose another OUTPUT, or give --overwrite",
                         target->name);
    g_autofree char *model = NULL;
    if (!check_earlier(target, &model, error))
        return false;
    /* For a link, what it leads to is replaced and the link kept. */
    g_autofree char *link = target->path;
    target->path = mpwc_path_resolve(link);
    return !mpwc_path_is_mount_point(target->path) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: it is a mount point, and cannot be renamed; choose %s", target->name,
                     target->single_file ? "another OUTPUT" : "a directory inside it");
}

/* Programs choose a reader by a file's suffix, which comes before that of its compression. */
static MPWC_CHECKED bool check_format_of_name(const MpwcTarget *target, GError **error)
{
    const char *packed =
        mpwc_codec_of_name(target->name) != NULL ? mpwc_suffix_of(target->name) : "";
    g_autofree char *name = g_strndup(target->name, strlen(target->name) - strlen(packed));
    const char *suffix = mpwc_suffix_of(name);
    for (const MpwcRowFormat *const *claimed = mpwc_row_formats; *claimed != NULL; claimed++) {
        if (*claimed != target->format && *suffix != '\0' &&
            g_ascii_strcasecmp(suffix + 1, (*claimed)->name) == 0)
            return mpwc_fail(
                error, MPWC_ERROR_USAGE,
                "%s: its name says %s, but it would be %s; give --format %s, or another name",
                target->name, (*claimed)->name, target->format->name, (*claimed)->name);
    }
    return true;
}

bool mpwc_target_check(MpwcTarget *target, GError **error)
{
    target->path = mpwc_path_trim(target->name);
    if (target->single_file && !g_str_equal(target->path, target->name))
        return mpwc_fail(error, MPWC_ERROR_USAGE,
                         "%s: this names a directory; give --single-file the name of a file",
                         target->name);
    const MpwcCodec *claimed = target->single_file ? mpwc_codec_of_name(target->name) : NULL;
    if (claimed != NULL && claimed != target->codec)
        return mpwc_fail(error, MPWC_ERROR_USAGE,
                         "%s: its name says %s, but it would %s%s; give a name and a --compress "
                         "that agree",
                         target->name, claimed->name, target->codec != NULL ? "be " : "not be ",
                         target->codec != NULL ? target->codec->name : "compressed");
    if (target->single_file && !check_format_of_name(target, error))
        return false;
    struct stat status;
    if (lstat(target->path, &status) == 0) {
        if (!check_existing(target, error))
            return false;
    } else if (errno != ENOENT || has_long_name(target->path)) {
        errno = errno == ENOENT ? ENAMETOOLONG : errno;
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s", target->name);
    }
    target->near = mpwc_path_existing_parent(target->path);
    return true;
}

void mpwc_target_clear(MpwcTarget *target)
{
    g_clear_pointer(&target->path, g_free);
    g_clear_pointer(&target->near, g_free);
}

char *mpwc_target_stage(const MpwcTarget *target, GError **error)
{
    /* Missing parents are made only at the commit. NFS clients cache a miss, so other nodes might
     * not see them; and a job that fails leaves none. What replaces a result stays private until
     * it gets that one's mode. */
    return mpwc_staging_create(target->near, is_replacing(target) ? S_IRWXU : ACCESSPERMS, error);
}

static MPWC_CHECKED bool put_file(const MpwcTarget *target, const char *staging, const char *name,
                                  const char *text, GError **error)
{
    MpwcPlace place = {staging, target->name, target->single_file};
    g_autoptr(MpwcOutFile) file = mpwc_out_file_open(&place, name, NULL, error);
    return file != NULL && mpwc_out_file_write(file, mpwc_bytes_of(text), error) &&
           mpwc_out_file_finish(file, error);
}

/* Checks the earlier result, and gives the new one its mode and group. */
static MPWC_CHECKED bool succeed_earlier(const MpwcTarget *target, const char *staging,
                                         GError **error)
{
    g_autofree char *model = NULL;
    if (!check_earlier(target, &model, error))
        return false;
    g_autoptr(GPtrArray) names = mpwc_directory_names(staging);
    bool copied = names != NULL;
    for (guint i = 0; copied && model != NULL && i < names->len; i++) {
        g_autofree char *file = g_build_filename(staging, names->pdata[i], NULL);
        copied = mpwc_path_copy_access(model, file);
    }
    return (copied && (target->single_file || mpwc_path_copy_access(target->path, staging))) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: --overwrite cannot keep its mode and group: %s; choose another OUTPUT, "
                     "or remove it yourself",
                     target->name, g_strerror(errno));
}

bool mpwc_target_rehearse(const MpwcTarget *target, const char *staging, GError **error)
{
    /* With a file in it, as gcsfuse does rename a directory that is empty. */
    g_autofree char *file = g_build_filename(staging, "trial", NULL);
    g_autofree char *renamed = g_strconcat(file, "-renamed", NULL);
    int fd = open(file, O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE);
    if (fd < 0 || close(fd) != 0)
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot write the output here",
                               target->near);
    if (is_replacing(target) && !succeed_earlier(target, staging, error))
        return false;
    if (target->single_file ? rename(file, renamed) == 0 : mpwc_staging_can_move())
        return true;
    return mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: cannot rename a %s here (%s), so the result could not appear whole; "
                     "%swrite to another file system and copy it",
                     target->near, target->single_file ? "file" : "directory", g_strerror(errno),
                     target->single_file ? "" : "try --single-file, or ");
}

static bool make_directory(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    if (g_file_test(path, G_FILE_TEST_EXISTS) || g_str_equal(path, parent))
        return true;
    return make_directory(parent) && (mkdir(path, ACCESSPERMS) == 0 || errno == EEXIST) &&
           mpwc_sync_directory(parent);
}

static MPWC_CHECKED bool complete(const MpwcTarget *target, const char *staging,
                                  const MpwcManifest *manifest, GError **error)
{
    if (target->single_file)
        return true;
    g_autofree char *text = mpwc_manifest_format(manifest);
    return put_file(target, staging, MPWC_MANIFEST_NAME, text, error) &&
           put_file(target, staging, MPWC_SUCCESS_NAME, "", error);
}

bool mpwc_target_commit(const MpwcTarget *target, const char *staging, const MpwcManifest *manifest,
                        GError **error)
{
    bool replace = is_replacing(target);
    if (!complete(target, staging, manifest, error) ||
        (replace && !succeed_earlier(target, staging, error)))
        return false;
    g_autofree char *parent = g_path_get_dirname(target->path);
    if (!make_directory(parent))
        return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot make this directory", parent);
    const char *suffix = target->codec != NULL ? target->codec->suffix : "";
    g_autofree char *name = mpwc_part_name(0, target->format);
    g_autofree char *part = g_strconcat(staging, "/", name, suffix, NULL);
    return mpwc_staging_commit(target->single_file ? part : NULL, target->path, replace, error);
}
