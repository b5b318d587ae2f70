#include "input/file.h"

#include "base/error.h"
#include "input/window.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

/* Below this, one read costs less than mapping and unmapping. */
#define MAP_FROM_BYTES (512 * MPWC_KIB)
/* Past the piece, only its last word is wanted. */
#define BEYOND_BYTES (16 * MPWC_KIB)
#define PIPE_WAIT_MS 2

typedef struct {
    MpwcStream stream;
    MpwcFileConfig config;
    int fd;
    uint64_t position, end, size;
    bool had_name; /* not so for a deleted file behind /dev/fd, nor on some file systems */
    const uint8_t *window;
    uint64_t window_begin, window_end;
    MpwcBuffer buffer;
} File;

static bool fail_read(GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_INPUT, "%s", g_strerror(errno));
}

static bool check_intact(const File *file, GError **error)
{
    struct stat status;
    if (fstat(file->fd, &status) != 0)
        return fail_read(error);
    /* Never MPWC_ERROR_INPUT: what was counted of this file can no longer be trusted. */
    if ((uint64_t)status.st_size < file->size)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "it shrank while it was being counted");
    if (file->had_name && status.st_nlink == 0)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "it was removed while it was being counted");
    return file->window == NULL || mpwc_window_is_sound() ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "it changed, or its storage failed, while it was being counted");
}

bool mpwc_file_check(MpwcStream *stream, GError **error)
{
    while (stream->below != NULL)
        stream = stream->below;
    const File *file = (File *)stream;
    return file->window == NULL || check_intact(file, error);
}

static bool read_pipe(File *file, MpwcBytes *block, GError **error)
{
    uint8_t *data = mpwc_buffer_reserve(&file->buffer, file->config.block_bytes);
    for (;;) {
        if (poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, PIPE_WAIT_MS) > 0) {
            ssize_t got = read(file->fd, data, file->config.block_bytes);
            if (got >= 0) {
                *block = (MpwcBytes){data, (size_t)got};
                return true;
            }
            if (errno != EAGAIN && errno != EINTR)
                return fail_read(error);
        }
        if (!mpwc_watcher_tick(file->config.watcher, 0, error))
            return false;
    }
}

static bool slide_window(File *file, GError **error)
{
    if (!mpwc_file_check(&file->stream, error))
        return false;
    file->window_begin = file->position - file->position % MPWC_WINDOW_BYTES;
    file->window_end = MIN(file->window_begin + MPWC_WINDOW_BYTES, file->end);
    file->window =
        mpwc_window_map(file->fd, file->window_begin, file->window_end - file->window_begin);
    file->config.map = file->window != NULL;
    return true;
}

static bool read_range(File *file, MpwcBytes *block, GError **error)
{
    bool beyond = file->position >= file->end;
    size_t size =
        beyond ? MIN(file->size - file->position, BEYOND_BYTES) : file->end - file->position;
    size = MIN(size, file->config.block_bytes);
    if (size == 0)
        return true;
    file->stream.beyond = beyond;
    if (!beyond && file->config.map && file->position >= file->window_end &&
        !slide_window(file, error))
        return false;
    if (!beyond && file->config.map) {
        *block = (MpwcBytes){file->window + (file->position - file->window_begin),
                             MIN(size, file->window_end - file->position)};
        return true;
    }
    uint8_t *data = mpwc_buffer_reserve(&file->buffer, size);
    ssize_t got = pread(file->fd, data, size, (off_t)file->position);
    if (got < 0)
        return fail_read(error);
    /* Files in /sys end before their stated size without having shrunk. */
    if ((got == 0 || file->size >= MAP_FROM_BYTES) && !check_intact(file, error))
        return false;
    *block = (MpwcBytes){data, (size_t)got};
    return true;
}

static bool read_file(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    File *file = (File *)stream;
    if (!(file->size == 0 ? read_pipe : read_range)(file, block, error))
        return false;
    file->position += block->size;
    if (mpwc_watcher_tick(file->config.watcher, stream->beyond ? 0 : block->size, error))
        return true;
    block->size = 0;
    return false;
}

static void close_file(MpwcStream *stream)
{
    File *file = (File *)stream;
    if (file->window != NULL)
        mpwc_window_unmap();
    close(file->fd);
    mpwc_buffer_clear(&file->buffer);
}

MpwcStream *mpwc_file_open(const MpwcPiece *piece, const MpwcFileConfig *config, GError **error)
{
    /* O_NONBLOCK: opening a named pipe would wait for its writer, deaf to the other ranks. */
    int fd = g_str_equal(piece->path, MPWC_STDIN_PATH)
                 ? dup(STDIN_FILENO)
                 : open(piece->path, O_RDONLY | O_CLOEXEC | (piece->size == 0 ? O_NONBLOCK : 0));
    if (fd < 0) {
        mpwc_fail(error, MPWC_ERROR_INPUT, "%s%s", g_strerror(errno),
                  errno == ENOENT && piece->size > 0
                      ? "; it was there when listed, so it was removed, or not every node sees it"
                      : "");
        return NULL;
    }
    if (piece->size == 0)
        fcntl(fd, F_SETPIPE_SZ, (int)MPWC_MIB);

    struct stat status;
    File *file = g_new(File, 1);
    *file = (File){{.read = read_file, .close = close_file},
                   *config,
                   fd,
                   .position = piece->begin,
                   .end = piece->end,
                   .size = piece->size,
                   .had_name = fstat(fd, &status) == 0 && status.st_nlink > 0};
    file->config.map &= piece->end - piece->begin >= MAP_FROM_BYTES;
    return &file->stream;
}
