#include "output/file.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/io.h"

#include <fcntl.h>
#include <unistd.h>

#define ENCODED_BYTES (256 * MPWC_KIB)

struct MpwcOutFile {
    char *shown;
    int fd;
    bool is_stdout;
    const MpwcCodec *codec;
    void *encoder;
    MpwcBuffer pending, encoded;
};

static bool fail(const MpwcOutFile *file, GError **error)
{
    return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot write", file->shown);
}

MpwcOutFile *mpwc_out_file_open(const MpwcPlace *place, const char *name, const MpwcCodec *codec,
                                GError **error)
{
    g_autoptr(MpwcOutFile) file = g_new0(MpwcOutFile, 1);
    file->is_stdout = place->staging == NULL;
    if (file->is_stdout) {
        file->shown = g_strdup("standard output");
        file->fd = dup(STDOUT_FILENO);
    } else {
        const char *suffix = codec != NULL ? codec->suffix : "";
        g_autofree char *path = g_strconcat(place->staging, "/", name, suffix, NULL);
        file->shown = place->single_file ? g_strdup(place->shown)
                                         : g_strconcat(place->shown, "/", name, suffix, NULL);
        file->fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    if (file->fd < 0) {
        fail(file, error);
        return NULL;
    }
    file->codec = codec;
    file->encoder = codec != NULL ? codec->encoder.open() : NULL;
    return g_steal_pointer(&file);
}

void mpwc_out_file_free(MpwcOutFile *file)
{
    if (file->encoder != NULL)
        file->codec->encoder.close(file->encoder);
    if (file->fd >= 0)
        close(file->fd);
    mpwc_buffer_clear(&file->pending);
    mpwc_buffer_clear(&file->encoded);
    g_free(file->shown);
    g_free(file);
}

static MPWC_CHECKED bool encode(MpwcOutFile *file, MpwcFlow flow, GError **error)
{
    uint8_t *encoded = mpwc_buffer_reserve(&file->encoded, ENCODED_BYTES);
    for (MpwcStep step = MPWC_STEP_MORE; flow.last ? step != MPWC_STEP_END : flow.in.size > 0;) {
        const char *why = NULL;
        flow.out = encoded;
        flow.room = ENCODED_BYTES;
        step = file->codec->encoder.step(file->encoder, &flow, &why);
        if (step == MPWC_STEP_DAMAGED)
            return mpwc_fail(error, MPWC_ERROR_FAILED, "%s: cannot compress: %s", file->shown, why);
        if (!mpwc_write_all(file->fd, (MpwcBytes){encoded, ENCODED_BYTES - flow.room}))
            return fail(file, error);
    }
    return true;
}

static MPWC_CHECKED bool encode_pending(MpwcOutFile *file, GError **error)
{
    MpwcFlow flow = {.in = mpwc_buffer_bytes(&file->pending)};
    file->pending.size = 0;
    return encode(file, flow, error);
}

/* ISA-L's output depends on where its input is cut, and a result must not depend on the ranks. */
static MPWC_CHECKED bool encode_in_blocks(MpwcOutFile *file, MpwcBytes bytes, GError **error)
{
    while (bytes.size > 0) {
        size_t size = MIN(bytes.size, ENCODED_BYTES - file->pending.size);
        mpwc_buffer_append(&file->pending, bytes.data, size);
        bytes = mpwc_bytes_after(bytes, size);
        if (file->pending.size == ENCODED_BYTES && !encode_pending(file, error))
            return false;
    }
    return true;
}

bool mpwc_out_file_write(MpwcOutFile *file, MpwcBytes bytes, GError **error)
{
    if (file->encoder != NULL)
        return encode_in_blocks(file, bytes, error);
    return mpwc_write_all(file->fd, bytes) || fail(file, error);
}

bool mpwc_out_file_finish(MpwcOutFile *file, GError **error)
{
    MpwcFlow last = {.in.data = (const uint8_t *)"", .last = true};
    if (file->encoder != NULL && (!encode_pending(file, error) || !encode(file, last, error)))
        return false;
    int fd = file->fd;
    file->fd = -1;
    return (file->is_stdout ? close(fd) == 0 : mpwc_sync_and_close(fd)) || fail(file, error);
}
