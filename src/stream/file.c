#include "stream/file.h"

#include "base/error.h"
#include "base/filesystem.h"
#include "stream/readahead.h"
#include "stream/window.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

/* Below this, reading costs less than mapping and unmapping, or than reading ahead. */
#define LARGE_BLOCKS 2
/* Parallel file systems are slow for reads of under a megabyte or two. */
#define BLOCKS_A_READ 8
/* Past the piece, only its last word is wanted. */
#define BEYOND_BYTES (16 * MPWC_KIB)
#define PIPE_WAIT_MS 20

typedef struct {
    MpwcStream stream;
    MpwcFileConfig config;
    MpwcPiece piece;
    int fd;
    uint64_t position;
    bool reads_to_end; /* whatever its size was */
    bool at_end;
    bool had_name; /* not so for a deleted file behind /dev/fd, nor on some file systems */
    bool maps, has_window;
    MpwcReadahead *ahead;
    MpwcBytes unread; /* of the window, or of what was read ahead */
    MpwcBuffer buffer;
} File;

static const File *file_of(const MpwcStream *stream)
{
    while (stream->below != NULL)
        stream = stream->below;
    return (const File *)stream;
}

static bool fail_read(GError **error)
{
    return mpwc_fail(error, MPWC_ERROR_INPUT, "%s", g_strerror(errno));
}

static bool is_deleted(int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && status.st_nlink == 0;
}

bool mpwc_file_check(const MpwcStream *stream, GError **error)
{
    const File *file = file_of(stream);
    if (file->reads_to_end)
        return true;
    if (!mpwc_stamp_check(file->fd, file->piece.size, &file->piece.stamp, error))
        return false;
    if (file->had_name && is_deleted(file->fd))
        return mpwc_fail(error, MPWC_ERROR_FAILED, "it was removed while it was being counted");
    return !file->has_window || mpwc_window_is_sound() ||
           mpwc_fail(error, MPWC_ERROR_FAILED,
                     "it changed, or its storage failed, while it was being counted");
}

MpwcFileProgress mpwc_file_progress(const MpwcStream *stream)
{
    const File *file = file_of(stream);
    const MpwcPiece *piece = &file->piece;
    uint64_t reached = piece->size > 0 ? MIN(file->position, piece->end) : file->position;
    return (MpwcFileProgress){piece->begin, piece->end, reached - piece->begin,
                              file->at_end || (piece->size > 0 && reached == piece->end)};
}

void mpwc_file_pass(MpwcStream *file, uint64_t bytes)
{
    File *self = (File *)file;
    self->position += MIN(bytes, self->piece.end - self->position);
}

void mpwc_file_pass_to(MpwcStream *file, uint64_t offset)
{
    if (offset > ((File *)file)->position)
        mpwc_file_pass(file, offset - ((File *)file)->position);
}

static MPWC_CHECKED bool fail_short(const MpwcStream *stream, GError **error)
{
    return mpwc_file_check(stream, error) &&
           mpwc_fail(error, MPWC_ERROR_INPUT, "it ends before its stated size");
}

bool mpwc_file_read_at(const MpwcStream *stream, uint64_t offset, size_t size, MpwcBuffer *buffer,
                       GError **error)
{
    uint8_t *data = mpwc_buffer_reserve(buffer, size);
    for (size_t done = 0; done < size;) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(file_of(stream)->fd, data + done, size - done, (off_t)(offset + done)));
        if (got <= 0)
            return got < 0 ? fail_read(error) : fail_short(stream, error);
        done += (size_t)got;
    }
    buffer->size += size;
    return true;
}

static MPWC_CHECKED bool read_pipe(File *file, MpwcBytes *block, GError **error)
{
    uint8_t *data = mpwc_buffer_reserve(&file->buffer, file->config.block_bytes);
    while (file->config.cancelled == NULL || !*file->config.cancelled) {
        if (poll(&(struct pollfd){.fd = file->fd, .events = POLLIN}, 1, PIPE_WAIT_MS) <= 0)
            continue;
        ssize_t got = read(file->fd, data, file->config.block_bytes);
        if (got >= 0) {
            *block = (MpwcBytes){data, (size_t)got};
            return true;
        }
        if (errno != EAGAIN && errno != EINTR)
            return fail_read(error);
    }
    return mpwc_fail(error, MPWC_ERROR_FAILED, "the job has ended");
}

static MPWC_CHECKED bool read_directly(File *file, size_t size, MpwcBytes *block, GError **error)
{
    size = MIN(size, file->config.block_bytes);
    uint8_t *data = mpwc_buffer_reserve(&file->buffer, size);
    ssize_t got =
        size > 0 ? TEMP_FAILURE_RETRY(pread(file->fd, data, size, (off_t)file->position)) : 0;
    if (got < 0)
        return fail_read(error);
    *block = (MpwcBytes){data, (size_t)got};
    return true;
}

/* A page fault waits for the disk, where reading ahead would go on beside the counting. Not
 * mincore(), which tells nothing of other users' files. */
static bool is_cached(int fd, uint64_t offset)
{
    uint8_t byte;
    return preadv2(fd, &(struct iovec){&byte, 1}, 1, (off_t)offset, RWF_NOWAIT) >= 0 ||
           errno != EAGAIN;
}

/* False if the rest is to be read. */
static bool slide_window(File *file)
{
    uint64_t begin = file->position - file->position % MPWC_WINDOW_BYTES;
    size_t size = MIN(MPWC_WINDOW_BYTES, file->piece.end - begin);
    if (file->config.io == MPWC_IO_AUTO && !is_cached(file->fd, begin + size - 1))
        return false;
    const uint8_t *window = mpwc_window_map(file->fd, begin, size);
    if (window == NULL)
        return false;
    file->has_window = true;
    file->unread = mpwc_bytes_after((MpwcBytes){window, size}, file->position - begin);
    if (file->config.io == MPWC_IO_AUTO)
        mpwc_window_touch(file->unread);
    return true;
}

static MPWC_CHECKED bool read_large(File *file, MpwcBytes *block, GError **error)
{
    if (file->unread.size == 0) {
        if (!mpwc_file_check(&file->stream, error))
            return false;
        file->maps = file->maps && slide_window(file);
        if (!file->maps && file->ahead == NULL)
            file->ahead = mpwc_readahead_new(file->fd, file->position, file->piece.end,
                                             BLOCKS_A_READ * file->config.block_bytes);
        if (!file->maps && !mpwc_readahead_next(file->ahead, &file->unread))
            return fail_read(error);
    }
    if (file->unread.size > 0) {
        *block = (MpwcBytes){file->unread.data, MIN(file->unread.size, file->config.block_bytes)};
        file->unread = mpwc_bytes_after(file->unread, block->size);
    }
    return true;
}

static bool is_large(const MpwcPiece *piece, const MpwcFileConfig *config)
{
    return config->io != MPWC_IO_PEEK &&
           piece->end - piece->begin >= LARGE_BLOCKS * config->block_bytes;
}

static MPWC_CHECKED bool read_range(File *file, MpwcBytes *block, GError **error)
{
    const MpwcPiece *piece = &file->piece;
    if (file->position >= piece->end) {
        file->stream.beyond = file->position < piece->size || file->stream.beyond;
        return read_directly(file, MIN(piece->size - file->position, BEYOND_BYTES), block, error);
    }
    return is_large(piece, &file->config)
               ? read_large(file, block, error)
               : read_directly(file, piece->end - file->position, block, error);
}

static MPWC_CHECKED bool read_file(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    File *file = (File *)stream;
    if (!(file->reads_to_end ? read_pipe : read_range)(file, block, error))
        return false;
    if (block->size == 0 && file->position < file->piece.size &&
        !(mpwc_fs_traits(file->fd) & MPWC_FS_ENDS_EARLY))
        return fail_short(stream, error);
    file->position += block->size;
    file->at_end = block->size == 0;
    return true;
}

static void close_file(MpwcStream *stream)
{
    File *file = (File *)stream;
    if (file->has_window)
        mpwc_window_unmap();
    g_clear_pointer(&file->ahead, mpwc_readahead_free);
    close(file->fd);
    mpwc_buffer_clear(&file->buffer);
}

static bool suits_mapping(int fd)
{
    return !(mpwc_fs_traits(fd) & MPWC_FS_MAPS_BADLY);
}

/* As for a pipe, a list, or a file in /proc; and not for a file that was empty and is no longer. */
static bool has_no_size(int fd, const MpwcPiece *piece)
{
    struct stat status;
    return piece->size == 0 && (piece->slow || piece->stamp.inode == 0 || fstat(fd, &status) != 0 ||
                                status.st_size == 0);
}

MpwcStream *mpwc_file_open(const MpwcPiece *piece, const MpwcFileConfig *config, GError **error)
{
    /* O_NONBLOCK: opening a named pipe would wait for its writer, and could not be cancelled. */
    int fd = g_str_equal(piece->path, MPWC_STDIN_PATH)
                 ? dup(STDIN_FILENO)
                 : open(piece->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        mpwc_fail(error, MPWC_ERROR_INPUT, "%s%s", g_strerror(errno),
                  errno == ENOENT && piece->size > 0
                      ? "; it was there when listed, so it was removed, or not every node sees it"
                      : "");
        return NULL;
    }
    if (piece->slow)
        fcntl(fd, F_SETPIPE_SZ, (int)MPWC_MIB);

    File *file = g_new(File, 1);
    *file = (File){
        {.read = read_file, .close = close_file},
        *config,
        *piece,
        fd,
        .position = piece->begin,
        .reads_to_end = has_no_size(fd, piece),
        .had_name = !is_deleted(fd),
        .maps = is_large(piece, config) &&
                (config->io == MPWC_IO_MMAP || (config->io == MPWC_IO_AUTO && suits_mapping(fd)))};
    if (piece->node != 0 && piece->node != mpwc_stamp_node())
        mpwc_stamp_adopt_copy(fd, piece->size, &file->piece.stamp);
    return &file->stream;
}
