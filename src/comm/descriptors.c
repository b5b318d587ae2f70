#include "comm/descriptors.h"

#include "base/error.h"
#include "base/filesystem.h"
#include "base/proc.h"
#include "base/uri.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINKS_LIMIT 40 /* as in Linux */
#define POLL_MS     2

static int descriptor_at(const char *canonical)
{
    static const char *const directories[] = {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"};
    for (size_t i = 0; i < G_N_ELEMENTS(directories); i++) {
        if (!g_str_has_prefix(canonical, directories[i]))
            continue;
        const char *rest = canonical + strlen(directories[i]);
        guint64 number = INT_MAX;
        if (*rest == '/')
            g_ascii_string_to_unsigned(rest + 1, 10, 0, INT_MAX, &number, NULL);
        if (*rest == '/' || *rest == '\0')
            return (int)number;
    }
    return -1;
}

int mpwc_descriptor_named(const char *name)
{
    if (g_str_equal(name, "-"))
        return STDIN_FILENO;
    g_autofree char *path = mpwc_local_path(name, NULL);
    /* Not realpath(), which would go on to whatever the descriptor has open. */
    for (int links = 0; path != NULL && links < LINKS_LIMIT; links++) {
        g_autofree char *link = g_steal_pointer(&path);
        /* Spares most relative paths the look at the working directory. */
        bool climbs = g_path_is_absolute(link) || g_str_has_prefix(link, "../");
        g_autofree char *canonical = climbs ? g_canonicalize_filename(link, NULL) : NULL;
        int descriptor = climbs ? descriptor_at(canonical) : -1;
        if (descriptor >= 0)
            return descriptor;
        g_autofree char *target = g_file_read_link(link, NULL), *parent = g_path_get_dirname(link);
        if (target != NULL)
            path = g_build_filename(g_path_is_absolute(target) ? "/" : parent, target, NULL);
    }
    return -1;
}

/* Not a file or named pipe that a script inside the launcher has put in its place. */
static bool is_stdin_forwarded(void)
{
    return mpwc_fs_traits(STDIN_FILENO) & MPWC_FS_PIPES;
}

/* A launcher's daemon is not a rank, so the variable that names one is not in its environment. */
static bool is_of_a_rank(int64_t pid)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    const char *const *name = variables;
    while (name < variables + G_N_ELEMENTS(variables) - 1 && g_getenv(*name) == NULL)
        name++;
    g_autofree char *setting = g_strconcat(*name, "=", NULL);
    size_t size = 0;
    g_autofree char *environment = mpwc_proc_read(pid, "environ", &size);
    return environment != NULL && memmem(environment, size, setting, strlen(setting)) != NULL;
}

bool mpwc_launch_has_own_pipe(const MpwcLaunch *launch)
{
    struct stat own, above;
    if (fstat(STDIN_FILENO, &own) != 0 || !is_stdin_forwarded())
        return false;
    if (launch->feeds_one_rank)
        return true;
    /* A script between the launcher and mpwc still has the pipe that the launcher gave. */
    for (int64_t pid = getppid(); pid > 0 && is_of_a_rank(pid); pid = mpwc_proc_parent(pid)) {
        if (mpwc_proc_fstat(pid, STDIN_FILENO, &above) && above.st_ino != own.st_ino)
            return true;
    }
    return false;
}

/* Reads nothing. A pipe is full when all its pages are in use, and any two in a row hold more than
 * a page: one that is closed while under half full has never made its writer wait. */
static bool stdin_ends_before_filling(void)
{
    const int half = fcntl(STDIN_FILENO, F_GETPIPE_SZ) / 2;
    for (;;) {
        struct pollfd pipe = {.fd = STDIN_FILENO};
        bool closed = poll(&pipe, 1, POLL_MS) > 0;
        int held;
        if (ioctl(STDIN_FILENO, FIONREAD, &held) != 0 || held >= half)
            return false;
        if (closed)
            return true;
    }
}

static MPWC_CHECKED bool check_stdin(const MpwcLaunch *launch, GError **error)
{
    if (launch->forwarding == MPWC_STDIN_INTACT || !is_stdin_forwarded())
        return true;
    bool lossy = launch->forwarding == MPWC_STDIN_LOSSY;
    return (!lossy && stdin_ends_before_filling()) ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "standard input: this launcher damages it %s; give a file or a named pipe "
                     "(mkfifo), or run mpwc without a launcher",
                     lossy ? "on the way to another node" : "unless it is very short");
}

static MPWC_CHECKED bool check_passed_on(const MpwcLaunch *launch, const char *name, int descriptor,
                                         GError **error)
{
    /* One rank starts no MPI, so such a descriptor comes from a script inside the launcher. */
    bool own = launch->size == 1 && launch->closes_descriptors && descriptor > STDERR_FILENO &&
               fcntl(descriptor, F_GETFD) >= 0;
    return descriptor < 0 || own ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "%s: under a launcher a descriptor, such as that of <(...), is lost or is not "
                     "the same for every rank; give a file or a named pipe (mkfifo)",
                     name);
}

bool mpwc_launch_check_read(const MpwcLaunch *launch, const char *name, GError **error)
{
    if (!launch->launched)
        return true;
    int descriptor = mpwc_descriptor_named(name);
    return descriptor == STDIN_FILENO ? check_stdin(launch, error)
                                      : check_passed_on(launch, name, descriptor, error);
}

bool mpwc_launch_check_write(const MpwcLaunch *launch, const char *name, GError **error)
{
    int descriptor = launch->launched ? mpwc_descriptor_named(name) : -1;
    return descriptor <= STDERR_FILENO || check_passed_on(launch, name, descriptor, error);
}
