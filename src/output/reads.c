#include "output/reads.h"

#include "base/error.h"
#include "output/paths.h"
#include "stream/piece.h"

#include <unistd.h>

static bool is_named(const struct stat *file, const char *path)
{
    struct stat status;
    return (g_str_equal(path, MPWC_STDIN_PATH) ? fstat(STDIN_FILENO, &status)
                                               : stat(path, &status)) == 0 &&
           mpwc_same_file(file, &status);
}

static bool is_stdin(const MpwcFile *input)
{
    return input->local && g_str_equal(input->name, MPWC_STDIN_PATH);
}

static bool is_read(const MpwcReads *reads, const struct stat *file)
{
    for (guint i = 0; i < reads->lists->len; i++) {
        if (is_named(file, reads->lists->pdata[i]))
            return true;
    }
    for (guint i = 0; i < reads->listing->files->len; i++) {
        const MpwcFile *input = mpwc_listing_file(reads->listing, i);
        if ((input->stamp.device == file->st_dev && input->stamp.inode == file->st_ino) ||
            (is_stdin(input) && is_named(file, MPWC_STDIN_PATH)))
            return true;
    }
    return false;
}

static MPWC_CHECKED bool check_outside(const struct stat *directory, const char *path,
                                       const char *role, GError **error)
{
    const bool unnamed = g_str_equal(path, MPWC_STDIN_PATH);
    g_autofree char *real = realpath(unnamed ? "/dev/stdin" : path, NULL);
    g_autofree char *parent = real != NULL ? g_path_get_dirname(real) : NULL;
    return parent == NULL || !is_named(directory, parent) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: the job reads this file, so it cannot lie in %s; write the result "
                     "elsewhere",
                     unnamed ? real : path, role);
}

static MPWC_CHECKED bool exclude_directory(const MpwcReads *reads, const struct stat *directory,
                                           const char *role, GError **error)
{
    for (guint i = 0; i < reads->lists->len; i++) {
        if (!check_outside(directory, reads->lists->pdata[i], role, error))
            return false;
    }
    for (guint i = 0; i < reads->listing->files->len; i++) {
        if (is_stdin(mpwc_listing_file(reads->listing, i)))
            return check_outside(directory, MPWC_STDIN_PATH, role, error);
    }
    return true;
}

bool mpwc_reads_exclude(const MpwcReads *reads, const struct stat *file, const char *name,
                        const char *role, GError **error)
{
    if (S_ISDIR(file->st_mode))
        return exclude_directory(reads, file, role, error);
    /* A terminal or a socket can be read and written without harm. */
    return !(S_ISREG(file->st_mode) || S_ISFIFO(file->st_mode)) || !is_read(reads, file) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: the job reads this file, so it cannot also be %s; name another file, "
                     "outside the INPUTs",
                     name, role);
}
