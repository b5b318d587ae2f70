#include "output/reads.h"

#include "base/error.h"
#include "input/piece.h"
#include "output/paths.h"

#include <unistd.h>

static bool is_named(const struct stat *file, const char *path)
{
    struct stat status;
    return (g_str_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
           mpwc_same_file(file, &status);
}

static bool is_read(const MpwcReads *reads, const struct stat *file)
{
    for (guint i = 0; i < reads->lists->len; i++) {
        if (reads->lists->pdata[i] != NULL && is_named(file, reads->lists->pdata[i]))
            return true;
    }
    for (guint i = 0; i < reads->listing->files->len; i++) {
        const MpwcFile *input = mpwc_listing_file(reads->listing, i);
        if ((input->stamp.device == file->st_dev && input->stamp.inode == file->st_ino) ||
            (input->local && g_str_equal(input->name, MPWC_STDIN_PATH) && is_named(file, "-")))
            return true;
    }
    return false;
}

bool mpwc_reads_exclude(const MpwcReads *reads, const struct stat *file, const char *name,
                        const char *role, GError **error)
{
    /* A terminal or a socket can be read and written without harm. */
    return !(S_ISREG(file->st_mode) || S_ISFIFO(file->st_mode)) || !is_read(reads, file) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: the job reads this file, so it cannot also be %s; name another file, "
                     "outside the INPUTs",
                     name, role);
}
