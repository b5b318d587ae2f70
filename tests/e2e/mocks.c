/* Preloaded into mpwc, this stands in for odd file systems and for sudden ends. MOCK names one:
 *
 *   no-directory-rename  as gcsfuse: only a directory that is empty can be renamed
 *   no-rename            as Mountpoint for S3
 *   no-flags             as NFS: rename takes no flags
 *   no-flags-or-links    as many FUSE mounts
 *   cached-misses        as an NFS client: to ranks other than 0, a name that was missing stays so
 *   no-coder             zstd, bzip2 and xz have no memory for the state of a coder
 *
 * The others strike when the last of MOCK_RANKS ranks writes its part:
 *
 *   signal-N             that signal is sent to the process
 *   bad-address          a fault
 *   g_malloc             memory runs out for GLib */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static bool is(const char *mock)
{
    return g_strcmp0(getenv("MOCK"), mock) == 0;
}

static int refuse(int reason)
{
    errno = reason;
    return -1;
}

static bool has_entries(const char *path)
{
    g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
    return directory != NULL && g_dir_read_name(directory) != NULL;
}

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned int flags)
{
    if (flags != 0 && (is("no-flags") || is("no-flags-or-links")))
        return refuse(EINVAL);
    if (is("no-rename") || (is("no-directory-rename") && has_entries(old)))
        return refuse(EOPNOTSUPP);
    return REAL(renameat2)(oldfd, old, newfd, new, flags);
}

int rename(const char *old, const char *new)
{
    return renameat2(AT_FDCWD, old, AT_FDCWD, new, 0);
}

int link(const char *from, const char *to)
{
    return is("no-flags-or-links") ? refuse(EPERM) : REAL(link)(from, to);
}

static bool is_first_rank(void)
{
    const char *rank = getenv("PMIX_RANK") != NULL ? getenv("PMIX_RANK") : getenv("PMI_RANK");
    return rank == NULL || g_str_equal(rank, "0");
}

/* Only for paths below "nfs". */
static int look_up(const char *path, int result)
{
    static bool missed;
    if (!is("cached-misses") || is_first_rank() || !g_str_has_prefix(path, "nfs"))
        return result;
    missed |= result != 0;
    return missed ? refuse(ENOENT) : result;
}

int access(const char *name, int type)
{
    return look_up(name, REAL(access)(name, type));
}

int stat(const char *file, struct stat *buf)
{
    return look_up(file, fstatat(AT_FDCWD, file, buf, 0));
}

int lstat(const char *file, struct stat *buf)
{
    return look_up(file, fstatat(AT_FDCWD, file, buf, AT_SYMLINK_NOFOLLOW));
}

/* Declared here, as these libraries' headers need not be installed. */
void *ZSTD_createCCtx(void);
void *ZSTD_createDCtx(void);
int BZ2_bzCompressInit(void *stream, int level, int verbosity, int work);
int BZ2_bzDecompressInit(void *stream, int verbosity, int small);
int lzma_stream_decoder(void *stream, uint64_t limit, uint32_t flags);

enum {
    BZ_MEM_ERROR = -3,
    LZMA_MEM_ERROR = 5,
};

void *ZSTD_createCCtx(void)
{
    return is("no-coder") ? NULL : REAL(ZSTD_createCCtx)();
}

void *ZSTD_createDCtx(void)
{
    return is("no-coder") ? NULL : REAL(ZSTD_createDCtx)();
}

int BZ2_bzCompressInit(void *stream, int level, int verbosity, int work)
{
    return is("no-coder") ? BZ_MEM_ERROR : REAL(BZ2_bzCompressInit)(stream, level, verbosity, work);
}

int BZ2_bzDecompressInit(void *stream, int verbosity, int small)
{
    return is("no-coder") ? BZ_MEM_ERROR : REAL(BZ2_bzDecompressInit)(stream, verbosity, small);
}

int lzma_stream_decoder(void *stream, uint64_t limit, uint32_t flags)
{
    return is("no-coder") ? LZMA_MEM_ERROR : REAL(lzma_stream_decoder)(stream, limit, flags);
}

static bool is_last_part(int fd)
{
    const char *ranks = getenv("MOCK_RANKS");
    g_autofree char *name = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autofree char *path = g_file_read_link(name, NULL);
    g_autofree char *part =
        g_strdup_printf("/part-r-%05ld", ranks != NULL ? strtol(ranks, NULL, 10) - 1 : 0);
    return path != NULL && g_str_has_suffix(path, part);
}

static void strike(const char *mock)
{
    if (g_str_has_prefix(mock, "signal-")) {
        kill(getpid(), (int)strtol(mock + strlen("signal-"), NULL, 10));
        sleep(20);
    } else if (is("bad-address")) {
        *(volatile char *)mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 0;
    } else if (is("g_malloc")) {
        g_free(g_malloc(G_MAXSSIZE));
    }
}

ssize_t write(int fd, const void *buf, size_t n)
{
    const char *mock = getenv("MOCK");
    if (mock != NULL && fd > STDERR_FILENO && is_last_part(fd))
        strike(mock);
    return REAL(write)(fd, buf, n);
}
