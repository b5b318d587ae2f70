#include "base/io.h"

#include "base/entries.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

bool mpwc_write_all(int fd, MpwcBytes bytes)
{
    while (bytes.size > 0) {
        ssize_t written = write(fd, bytes.data, bytes.size);
        if (written >= 0)
            bytes = mpwc_bytes_after(bytes, (size_t)written);
        else if (errno == EAGAIN) /* another process made our standard output non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

char *mpwc_read_start(const char *path, size_t limit)
{
    /* A pipe must not hold up the job. */
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    g_autofree char *text = g_malloc(limit + 1);
    size_t size = 0;
    ssize_t got = 0;
    while (size < limit && (got = TEMP_FAILURE_RETRY(read(fd, text + size, limit - size))) > 0)
        size += (size_t)got;
    text[size] = '\0';
    int reason = errno;
    close(fd);
    errno = reason;
    return got < 0 ? NULL : g_steal_pointer(&text);
}

int mpwc_open_unnamed(const char *directory)
{
    int fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return fd;
    /* Network file systems lack O_TMPFILE. */
    g_autofree char *path = g_build_filename(directory, ".mpwc-XXXXXX", NULL);
    fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (fd >= 0)
        unlink(path);
    return fd;
}

bool mpwc_sync_and_close(int fd)
{
    /* EINVAL: this file system has nothing to flush. */
    int failure = fsync(fd) == 0 || errno == EINVAL ? 0 : errno;
    if (close(fd) != 0 && failure == 0)
        return false;
    errno = failure;
    return failure == 0;
}

bool mpwc_write_and_close(int fd, MpwcBytes bytes)
{
    if (fd < 0)
        return false;
    if (mpwc_write_all(fd, bytes))
        return mpwc_sync_and_close(fd);
    int reason = errno;
    close(fd);
    errno = reason;
    return false;
}

GPtrArray *mpwc_directory_names(const char *path)
{
    MpwcEntries entries = {0};
    GPtrArray *names =
        mpwc_entries_read(&entries, path) ? g_ptr_array_new_with_free_func(g_free) : NULL;
    const int reason = errno;
    for (guint i = 0; names != NULL && i < entries.names->len; i++)
        g_ptr_array_add(names, g_strdup(entries.names->pdata[i]));
    mpwc_entries_clear(&entries);
    errno = reason;
    return names;
}

bool mpwc_sync_directory(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* A drop box may be written but not opened. */
    return fd >= 0 ? mpwc_sync_and_close(fd) : errno == EACCES;
}
