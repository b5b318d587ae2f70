#include "output/side_file.h"

#include "base/buffer.h"
#include "base/error.h"
#include "output/paths.h"
#include "output/staging.h"
#include "result/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#define SIGNATURE_BYTES (4 * MPWC_KIB)
/* The statistics of some 400,000 ranks. */
#define EARLIER_LIMIT (256 * MPWC_MIB)

struct MpwcSideFile {
    const MpwcSideKind *kind;
    const char *name;
    int descriptor; /* if it is a stream that is open already; or else -1 */
    char *path;     /* resolved, if it is a regular file to make or replace; or else NULL */
    bool exists;
    struct stat status; /* if it exists */
};

static bool fail(const MpwcSideFile *side, GError **error)
{
    return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot write the %s", side->name,
                           side->kind->option);
}

static MPWC_CHECKED bool refuse(const MpwcSideFile *side, const char *why, GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: %s; give %s another FILE", side->name, why,
                     side->kind->option);
}

/* Opening such a name would start a second position in the file, and fails for a socket. */
static int named_descriptor(const char *name)
{
    if (g_str_equal(name, "-") || g_str_equal(name, "/dev/stdout"))
        return STDOUT_FILENO;
    if (g_str_equal(name, "/dev/stderr"))
        return STDERR_FILENO;
    guint64 number;
    return (g_str_has_prefix(name, "/dev/fd/") || g_str_has_prefix(name, "/proc/self/fd/")) &&
                   g_ascii_string_to_unsigned(strrchr(name, '/') + 1, 10, 0, INT_MAX, &number, NULL)
               ? (int)number
               : -1;
}

bool mpwc_side_name_is_stdout(const char *name)
{
    return name != NULL && named_descriptor(name) == STDOUT_FILENO;
}

static bool is_open_as(const MpwcSideFile *side, int fd)
{
    struct stat status;
    return side->exists && fstat(fd, &status) == 0 && mpwc_same_file(&status, &side->status);
}

static void locate(MpwcSideFile *side)
{
    side->descriptor = named_descriptor(side->name);
    side->exists = (side->descriptor >= 0 ? fstat(side->descriptor, &side->status)
                                          : stat(side->name, &side->status)) == 0;
    /* Replacing a file that the shell has redirected to would lose what else goes there. */
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && side->descriptor < 0; fd++) {
        if (S_ISREG(side->status.st_mode) && is_open_as(side, fd))
            side->descriptor = fd;
    }
}

static MPWC_CHECKED bool check_descriptor(const MpwcSideFile *side, bool launched, GError **error)
{
    if (launched && side->descriptor > STDERR_FILENO)
        return refuse(side, "a launcher does not pass this descriptor on", error);
    int flags = fcntl(side->descriptor, F_GETFL);
    return (flags >= 0 && (flags & O_ACCMODE) != O_RDONLY) ||
           refuse(side, "it is not open for writing", error);
}

static bool is_whole(const MpwcSideFile *side)
{
    const size_t size = (size_t)side->status.st_size;
    g_autofree char *text = size <= EARLIER_LIMIT ? mpwc_read_start(side->path, size) : NULL;
    if (text == NULL || strlen(text) != size)
        return false;
    g_auto(MpwcBuffer) padded = {0};
    mpwc_buffer_append(&padded, text, size);
    return side->kind->is_whole(mpwc_buffer_bytes(&padded));
}

static MPWC_CHECKED bool check_earlier(const MpwcSideFile *side, GError **error)
{
    g_autofree char *start = mpwc_read_start(side->path, SIGNATURE_BYTES);
    if (start == NULL)
        return fail(side, error);
    if (side->status.st_size > 0 &&
        !(g_regex_match_simple(side->kind->signature, start, G_REGEX_RAW, 0) && is_whole(side))) {
        g_autofree char *why = g_strdup_printf(
            "it exists and does not hold %s alone, so it is kept", side->kind->earlier);
        return refuse(side, why, error);
    }
    if (mpwc_path_is_read_only(side->path))
        return refuse(side, "it is read-only", error);
    return !mpwc_path_is_mount_point(side->path) ||
           refuse(side, "it is a mount point, and cannot be replaced", error);
}

static MPWC_CHECKED bool check_file(MpwcSideFile *side, const char *output, GError **error)
{
    side->path = mpwc_path_resolve(side->name);
    g_autofree char *result = output != NULL ? mpwc_path_resolve(output) : NULL;
    if (result != NULL && mpwc_path_is_within(side->path, result))
        return refuse(side, "it is the OUTPUT or lies in it", error);
    if (result != NULL && mpwc_path_is_within(result, side->path))
        return refuse(side, "the OUTPUT needs a directory of this name", error);
    g_autofree char *parent = g_path_get_dirname(side->path);
    return (!side->exists || check_earlier(side, error)) &&
           (access(parent, W_OK | X_OK) == 0 || fail(side, error));
}

static MPWC_CHECKED bool check(MpwcSideFile *side, MpwcSideContext context, GError **error)
{
    const mode_t mode = side->status.st_mode;
    if (!side->exists && side->descriptor < 0 && errno != ENOENT)
        return fail(side, error);
    /* Standard error may well share a terminal, or /dev/null, with the counts. */
    if (context.output == NULL &&
        (side->descriptor == STDOUT_FILENO || (is_open_as(side, STDOUT_FILENO) && !S_ISCHR(mode))))
        return refuse(side, "the counts go there", error);
    if (context.may_mix && side->descriptor == STDERR_FILENO)
        return refuse(side, "this launcher would mix it into standard output", error);
    if (side->descriptor >= 0)
        return check_descriptor(side, context.launched, error);
    if (S_ISDIR(mode) || g_str_has_suffix(side->name, "/")) {
        errno = EISDIR;
        return fail(side, error);
    }
    if (S_ISFIFO(mode) || S_ISCHR(mode))
        return access(side->name, W_OK) == 0 || fail(side, error);
    return !side->exists || S_ISREG(mode) ? check_file(side, context.output, error)
                                          : refuse(side, "it is a socket or a disk", error);
}

MpwcSideFile *mpwc_side_file_open(const MpwcSideKind *kind, const char *name,
                                  MpwcSideContext context, GError **error)
{
    g_autoptr(MpwcSideFile) side = g_new(MpwcSideFile, 1);
    *side = (MpwcSideFile){kind, name};
    locate(side);
    return check(side, context, error) ? g_steal_pointer(&side) : NULL;
}

void mpwc_side_file_free(MpwcSideFile *side)
{
    g_free(side->path);
    g_free(side);
}

bool mpwc_side_file_check_apart(const MpwcSideFile *side, const MpwcSideFile *other, GError **error)
{
    const bool same =
        side->exists && other->exists
            ? mpwc_same_file(&side->status, &other->status) && !S_ISCHR(side->status.st_mode)
            : g_strcmp0(side->path, other->path) == 0;
    g_autofree char *why = g_strdup_printf("the %s go there", other->kind->option);
    return !same || refuse(side, why, error);
}

bool mpwc_side_file_check_unread(const MpwcSideFile *side, const MpwcReads *reads, GError **error)
{
    g_autofree char *role = g_strconcat("the ", side->kind->option, NULL);
    return !side->exists || mpwc_reads_exclude(reads, &side->status, side->name, role, error);
}

bool mpwc_side_file_is_stream(const MpwcSideFile *side)
{
    return side->path == NULL;
}

static MPWC_CHECKED bool replace(const MpwcSideFile *side, MpwcBytes bytes, GError **error)
{
    /* The user may have put something there while the job ran. */
    MpwcSideFile now = *side;
    now.exists = stat(now.path, &now.status) == 0;
    if (now.exists && !check_earlier(&now, error))
        return false;
    g_autofree char *parent = g_path_get_dirname(now.path);
    g_autofree char *draft = g_build_filename(parent, MPWC_STAGING_PREFIX "XXXXXX", NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = mpwc_staging_hold();
    int fd =
        g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, now.exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (mpwc_write_and_close(fd, bytes) &&
        (!now.exists || mpwc_path_copy_access(now.path, draft)) && rename(draft, now.path) == 0)
        return true;
    fail(side, error);
    if (fd >= 0)
        unlink(draft);
    return false;
}

bool mpwc_side_file_write(const MpwcSideFile *side, const char *text, GError **error)
{
    const MpwcBytes bytes = mpwc_bytes_of(text);
    if (side->path != NULL)
        return replace(side, bytes, error);
    return (side->descriptor >= 0
                ? mpwc_write_all(side->descriptor, bytes)
                : mpwc_write_and_close(open(side->name, O_WRONLY | O_NOCTTY | O_CLOEXEC), bytes)) ||
           fail(side, error);
}
