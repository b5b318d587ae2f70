/* Preloaded into mpwc, this makes chosen calls go wrong. mpwc's own files are its standard input,
 * its spills, and whatever lies in the working directory; MPI's files and sockets are left alone.
 *
 *   FAULT_RANK      a number, or "all"
 *   FAULT_CALL      kinds of call, with commas between them, which are then numbered together:
 *                     list, open, read, map    of an input
 *                     spill, unspill           a write to a spill, and a read from one
 *                     part, write              a write to a part, and to any other file
 *                     create, close, sync      of any file or directory
 *                     commit, rename           a rename with flags, and without
 *                     sizes, shuffle           MPI_Ialltoall, and either MPI_Alltoallv
 *                     task, text, lines        a message of that kind that is not empty
 *   FAULT_FIRST     the number of the first call to be struck; 1 by default
 *   FAULT_EVERY     the step to the next: 1, the default, is for good, and 0 is once
 *   FAULT_DELAY_MS  how long a struck call takes
 *   FAULT_ACTION    an errno to fail with, or:
 *                     kill    the rank
 *                     hold    the first time, make the file "held" and wait until it is removed
 *                     short   read or write half of the bytes
 *                     lose    claim a write that did not happen; in sizes and shuffle, drop the
 *                             block that FAULT_RANK, a number, has for the next rank; drop a
 *                             message's content
 *   FAULT_FILE_SYSTEM  the type that fstatfs() is to report for an input
 *   FAULT_LOG       a file that gets "RANK KIND passed" or "RANK KIND struck" for every call */
#include "comm/transport.h"
#include "plan/queue.h"

#include <aio.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define RANKS_MOST     64

typedef enum {
    PASS,
    FAIL,
    SHORTEN,
    LOSE
} Verdict;
typedef enum {
    FOREIGN,
    SPILL,
    PART,
    OTHER
} Role;

/* Constant once loaded: getenv() would race with MPI's setenv(). */
static struct {
    const char *calls, *action, *log;
    long rank, chosen_rank, first, every, delay_ms;
    bool all_ranks;
    char root[PATH_MAX], standard_input[PATH_MAX];
} plan = {.calls = "", .action = "", .log = ""};

/* ASan wants to be loaded first, for the sake of malloc(), which is not replaced here. */
const char *__asan_default_options(void); // NOLINT(bugprone-reserved-identifier,cert-dcl*)
const char *__asan_default_options(void)  // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    return "verify_asan_link_order=0";
}

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value != NULL ? value : otherwise;
}

static long number(const char *text)
{
    return strtol(text, NULL, 10);
}

/* Empty if the descriptor is not open. */
static void path_of(int fd, char path[static PATH_MAX])
{
    char link[32];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    int saved = errno;
    ssize_t size = readlink(link, path, PATH_MAX - 1);
    path[size > 0 ? size : 0] = '\0';
    errno = saved;
}

__attribute__((constructor)) static void load_plan(void)
{
    plan.calls = variable("FAULT_CALL", "");
    plan.action = variable("FAULT_ACTION", "");
    plan.log = variable("FAULT_LOG", "");
    plan.rank = number(variable("PMIX_RANK", variable("PMI_RANK", "0")));
    plan.chosen_rank = number(variable("FAULT_RANK", "0"));
    plan.all_ranks = strcmp(variable("FAULT_RANK", "0"), "all") == 0;
    plan.first = number(variable("FAULT_FIRST", "1"));
    plan.every = number(variable("FAULT_EVERY", "1"));
    plan.delay_ms = number(variable("FAULT_DELAY_MS", "0"));
    if (getcwd(plan.root, sizeof plan.root) == NULL)
        abort();
    path_of(STDIN_FILENO, plan.standard_input);
}

/* Whose file it is. */

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool in_root(const char *path)
{
    size_t size = strlen(plan.root);
    return size > 0 && starts_with(path, plan.root) && (path[size] == '/' || path[size] == '\0');
}

/* MPI names its files from the root of the file system. */
static bool is_own_name(const char *name)
{
    return name[0] != '/' || in_root(name);
}

static Role role_of(int fd)
{
    char path[PATH_MAX];
    path_of(fd, path);
    const char *name = strrchr(path, '/');
    if (fd == STDOUT_FILENO || fd == STDERR_FILENO)
        return FOREIGN;
    if (name == NULL)
        return starts_with(path, "pipe:") && strcmp(path, plan.standard_input) == 0 ? OTHER
                                                                                    : FOREIGN;
    /* Linux calls a file that O_TMPFILE made by its inode number. */
    if (strstr(name, " (deleted)") != NULL &&
        (starts_with(name, "/#") || starts_with(name, "/.mpwc-")))
        return SPILL;
    if (!in_root(path))
        return FOREIGN;
    return starts_with(name, "/part-r-") ? PART : OTHER;
}

/* Which calls are struck. */

static void record(const char *call, bool struck)
{
    if (*plan.log == '\0')
        return;
    char line[64];
    int size =
        snprintf(line, sizeof line, "%ld %s %s\n", plan.rank, call, struck ? "struck" : "passed");
    int fd = REAL(open)(plan.log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
    if (REAL(write)(fd, line, (size_t)size) != size)
        abort();
    REAL(close)(fd);
}

static bool is_chosen(const char *call)
{
    for (const char *at = plan.calls; *at != '\0'; at += strspn(at, ",")) {
        size_t size = strcspn(at, ",");
        if (size == strlen(call) && starts_with(at, call))
            return true;
        at += size;
    }
    return false;
}

/* Numbers the call, on whichever rank. */
static bool is_due(const char *call)
{
    static atomic_long made;
    if (!is_chosen(call))
        return false;
    long past = ++made - plan.first;
    return past == 0 || (past > 0 && plan.every > 0 && past % plan.every == 0);
}

static bool action_is(const char *action)
{
    return strcmp(plan.action, action) == 0;
}

static void hold(void)
{
    static atomic_flag held = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&held))
        return;
    REAL(close)(creat("held", 0666));
    while (access("held", F_OK) == 0)
        usleep(2000);
}

/* Sets errno if the call is to fail. */
static Verdict strike(const char *call)
{
    bool struck = is_due(call) && (plan.all_ranks || plan.rank == plan.chosen_rank);
    record(call, struck);
    if (!struck)
        return PASS;
    if (plan.delay_ms > 0)
        usleep((useconds_t)plan.delay_ms * 1000);
    if (action_is("kill"))
        (void)raise(SIGKILL);
    if (action_is("hold")) {
        hold();
        return PASS;
    }
    if (action_is("short"))
        return SHORTEN;
    if (action_is("lose"))
        return LOSE;
    errno = (int)number(plan.action);
    return FAIL;
}

static bool fails(const char *call)
{
    return strike(call) == FAIL;
}

/* Reading and writing. */

static Verdict strike_read(int fd)
{
    Role role = role_of(fd);
    return role == FOREIGN ? PASS : strike(role == SPILL ? "unspill" : "read");
}

static Verdict strike_write(int fd)
{
    static const char *const calls[] = {[SPILL] = "spill", [PART] = "part", [OTHER] = "write"};
    Role role = role_of(fd);
    return role == FOREIGN ? PASS : strike(calls[role]);
}

static size_t allowed(Verdict verdict, size_t size)
{
    return verdict == SHORTEN ? size - size / 2 : size;
}

ssize_t read(int fd, void *buf, size_t nbytes)
{
    Verdict verdict = strike_read(fd);
    return verdict == FAIL ? -1 : REAL(read)(fd, buf, allowed(verdict, nbytes));
}

ssize_t pread(int fd, void *buf, size_t nbytes, off_t offset)
{
    Verdict verdict = strike_read(fd);
    return verdict == FAIL ? -1 : REAL(pread)(fd, buf, allowed(verdict, nbytes), offset);
}

/* A struck request is accepted, and ends at once: its outcome goes where glibc's aio_error(),
 * aio_return() and aio_suspend() look for it. No request ends with EINTR, so that one is short. */
int aio_read(struct aiocb *aiocbp)
{
    Verdict verdict = strike_read(aiocbp->aio_fildes);
    if (verdict == PASS)
        return REAL(aio_read)(aiocbp);
    ssize_t got = verdict == FAIL && errno != EINTR
                      ? -1
                      : REAL(pread)(aiocbp->aio_fildes, (void *)aiocbp->aio_buf,
                                    allowed(SHORTEN, aiocbp->aio_nbytes), aiocbp->aio_offset);
    aiocbp->__error_code = got < 0 ? errno : 0;
    aiocbp->__return_value = got;
    return 0;
}

ssize_t write(int fd, const void *buf, size_t n)
{
    Verdict verdict = strike_write(fd);
    if (verdict == LOSE)
        return (ssize_t)n;
    return verdict == FAIL ? -1 : REAL(write)(fd, buf, allowed(verdict, n));
}

ssize_t pwrite(int fd, const void *buf, size_t n, off_t offset)
{
    Verdict verdict = strike_write(fd);
    if (verdict == LOSE)
        return (ssize_t)n;
    return verdict == FAIL ? -1 : REAL(pwrite)(fd, buf, allowed(verdict, n), offset);
}

/* Linux clears the range of a MAP_FIXED before it asks the file system, so a failure leaves a gap.
 * A rank that is held has its mapping. */
void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    void *mapping = REAL(mmap)(addr, len, prot, flags, fd, offset);
    if (mapping == MAP_FAILED || fd < 0 || role_of(fd) == FOREIGN || !fails("map"))
        return mapping;
    munmap(mapping, len);
    return MAP_FAILED;
}

/* Names and descriptors. */

DIR *opendir(const char *name)
{
    return starts_with(name, "input") && fails("list") ? NULL : REAL(opendir)(name);
}

int open(const char *file, int oflag, ...)
{
    bool unnamed = (oflag & O_TMPFILE) == O_TMPFILE, creates = unnamed || (oflag & O_CREAT) != 0;
    va_list args;
    va_start(args, oflag);
    mode_t mode = creates ? va_arg(args, mode_t) : 0;
    va_end(args);
    if (creates ? (unnamed || is_own_name(file)) && fails("create")
                : starts_with(file, "input/") && fails("open"))
        return -1;
    return REAL(open)(file, oflag, mode);
}

int mkdir(const char *path, mode_t mode)
{
    return is_own_name(path) && fails("create") ? -1 : REAL(mkdir)(path, mode);
}

/* As on NFS, a failure means that writes were lost; the descriptor is closed all the same. */
int close(int fd)
{
    if (role_of(fd) == FOREIGN || !fails("close"))
        return REAL(close)(fd);
    int reason = errno;
    struct stat status;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
        (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY && ftruncate(fd, status.st_size / 2) != 0)
        abort();
    REAL(close)(fd);
    errno = reason;
    return -1;
}

int fsync(int fd)
{
    return role_of(fd) != FOREIGN && fails("sync") ? -1 : REAL(fsync)(fd);
}

int fdatasync(int fildes)
{
    return role_of(fildes) != FOREIGN && fails("sync") ? -1 : REAL(fdatasync)(fildes);
}

int rename(const char *old, const char *new)
{
    return is_own_name(old) && fails("rename") ? -1 : REAL(rename)(old, new);
}

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned int flags)
{
    return is_own_name(old) && fails("commit") ? -1
                                               : REAL(renameat2)(oldfd, old, newfd, new, flags);
}

/* The shuffle. Only one thread calls MPI. Altered arguments are static, since they must outlive a
 * non-blocking call; so only one struck call may be under way. */

static bool announced_nothing; /* and the shuffle that follows must agree */

static int size_of(MPI_Comm comm)
{
    int ranks;
    MPI_Comm_size(comm, &ranks);
    if (ranks > RANKS_MOST)
        abort();
    return ranks;
}

static int receiver(MPI_Comm comm)
{
    return (int)(plan.chosen_rank + 1) % size_of(comm);
}

/* Each rank's item starts with a 32-bit count of bytes. A round counts as a call only if there is
 * a block to lose. The receiver never learns of that block, so only an audit can tell. */
int MPI_Ialltoall(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    static uint32_t altered[RANKS_MOST * 16];
    if (is_chosen("sizes") && sendbuf != MPI_IN_PLACE) {
        int type_size;
        MPI_Type_size(sendtype, &type_size);
        size_t item = (size_t)sendcount * (size_t)type_size, all = item * (size_t)size_of(comm);
        size_t at = item * (size_t)receiver(comm) / sizeof *altered;
        if (all > sizeof altered)
            abort();
        if (((const uint32_t *)sendbuf)[at] > 0 && strike("sizes") == LOSE) {
            sendbuf = memcpy(altered, sendbuf, all);
            altered[at] = 0;
            announced_nothing = true;
        }
    }
    return REAL(MPI_Ialltoall)(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm,
                               request);
}

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request)
{
    static const char *const kinds[MPWC_TAGS] = {
        [MPWC_TAG_TASK] = "task", [MPWC_TAG_TEXT] = "text", [MPWC_TAG_LINES] = "lines"};
    const int grant = sizeof(MpwcGrant);
    if (count <= grant || !is_chosen(kinds[tag]) || strike(kinds[tag]) != LOSE)
        return REAL(MPI_Issend)(buf, count, datatype, dest, tag, comm, request);
    /* A rank that got no answer at all to its claim would wait for ever. */
    if (tag == MPWC_TAG_TASK)
        return REAL(MPI_Issend)((const char *)buf + count - grant, grant, datatype, dest, tag, comm,
                                request);
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
}

int fstatfs(int fildes, struct statfs *buf)
{
    int status = REAL(fstatfs)(fildes, buf);
    const char *type = getenv("FAULT_FILE_SYSTEM");
    if (type != NULL)
        buf->f_type = number(type);
    return status;
}

static const int *without(int rank, const int *counts, int copy[static RANKS_MOST], MPI_Comm comm)
{
    memcpy(copy, counts, (size_t)size_of(comm) * sizeof *counts);
    copy[rank] = 0;
    return copy;
}

/* The call is collective, so both ends of a lost block number it alike, and both leave it out.
 * The receiver's buffer keeps what it held. */
static void strike_shuffle(const int **sendcounts, const int **recvcounts, MPI_Comm comm)
{
    static int sent[RANKS_MOST], received[RANKS_MOST];
    if (!action_is("lose")) {
        strike("shuffle");
        return;
    }
    bool due = is_due("shuffle"), sends = due && plan.rank == plan.chosen_rank;
    record("shuffle", sends && (*sendcounts)[receiver(comm)] > 0);
    if (sends || announced_nothing)
        *sendcounts = without(receiver(comm), *sendcounts, sent, comm);
    if (due && plan.rank == receiver(comm))
        *recvcounts = without((int)plan.chosen_rank, *recvcounts, received, comm);
    announced_nothing = false;
}

int MPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                  MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
                  MPI_Datatype recvtype, MPI_Comm comm)
{
    strike_shuffle(&sendcounts, &recvcounts, comm);
    return REAL(MPI_Alltoallv)(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                               recvtype, comm);
}

int MPI_Ialltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                   MPI_Datatype sendtype, void *recvbuf, const int recvcounts[],
                   const int rdispls[], MPI_Datatype recvtype, MPI_Comm comm, MPI_Request *request)
{
    strike_shuffle(&sendcounts, &recvcounts, comm);
    return REAL(MPI_Ialltoallv)(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts,
                                rdispls, recvtype, comm, request);
}
