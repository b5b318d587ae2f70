/* Preloaded into mpwc, this makes one kind of call go wrong on one rank.
 *
 *   FAULT_RANK    a number, or "all"
 *   FAULT_CALL    list, open, map, shuffle, spill, part, sync or commit
 *   FAULT_ACTION  an errno to fail with; "kill"; or "hold", which the first time makes the file
 *                 "held" and waits until the test removes it */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static const char *variable(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value != NULL ? value : otherwise;
}

/* Does the action if the call is the chosen one. True if the call is to fail, with errno set. */
static bool strike(const char *call)
{
    static bool held;
    const char *rank = variable("PMIX_RANK", variable("PMI_RANK", "0"));
    const char *chosen = variable("FAULT_RANK", ""), *action = variable("FAULT_ACTION", "");
    if (strcmp(call, variable("FAULT_CALL", "")) != 0 ||
        (strcmp(chosen, rank) != 0 && strcmp(chosen, "all") != 0))
        return false;
    if (strcmp(action, "kill") == 0)
        (void)raise(SIGKILL);
    if (strcmp(action, "hold") != 0) {
        errno = (int)strtol(action, NULL, 10);
        return true;
    }
    if (!held) {
        held = true;
        close(creat("held", 0666));
        while (access("held", F_OK) == 0)
            usleep(2000);
    }
    return false;
}

static bool path_holds(int fd, const char *text)
{
    char link[32], path[PATH_MAX] = "";
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    return readlink(link, path, sizeof path - 1) > 0 && strstr(path, text) != NULL;
}

DIR *opendir(const char *name)
{
    return strcmp(name, "input") == 0 && strike("list") ? NULL : REAL(opendir)(name);
}

int open(const char *file, int oflag, ...)
{
    va_list args;
    va_start(args, oflag);
    mode_t mode = va_arg(args, mode_t);
    va_end(args);
    if (strncmp(file, "input/", strlen("input/")) == 0 && strike("open"))
        return -1;
    return REAL(open)(file, oflag, mode);
}

void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    void *mapping = REAL(mmap)(addr, len, prot, flags, fd, offset);
    return fd >= 0 && path_holds(fd, "/input/") && strike("map") ? MAP_FAILED : mapping;
}

int MPI_Alltoallv(const void *sendbuf, const int sendcounts[], const int sdispls[],
                  MPI_Datatype sendtype, void *recvbuf, const int recvcounts[], const int rdispls[],
                  MPI_Datatype recvtype, MPI_Comm comm)
{
    strike("shuffle");
    return REAL(MPI_Alltoallv)(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls,
                               recvtype, comm);
}

ssize_t write(int fd, const void *buf, size_t n)
{
    if ((path_holds(fd, "/part-r-") && strike("part")) ||
        (path_holds(fd, " (deleted)") && fd > STDERR_FILENO && strike("spill")))
        return -1;
    return REAL(write)(fd, buf, n);
}

int fsync(int fd)
{
    return strike("sync") ? -1 : REAL(fsync)(fd);
}

int renameat2(int oldfd, const char *old, int newfd, const char *new, unsigned int flags)
{
    return strike("commit") ? -1 : REAL(renameat2)(oldfd, old, newfd, new, flags);
}
