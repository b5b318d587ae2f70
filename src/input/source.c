#include "input/source.h"

#include "base/error.h"
#include "input/bzip2.h"
#include "input/decode.h"
#include "input/format.h"
#include "input/transcode.h"

/* People do compress twice by accident. A file can also unpack to itself. */
#define LAYERS_LIMIT 4

typedef enum {
    PLAIN,
    BZIP2,
    UNSPLITTABLE,
} Shape;

/* Fails if looking at the head failed before it gave a byte. */
static bool peek_head(MpwcStream *stream, MpwcBytes *head, GError **error)
{
    *head = mpwc_stream_peek(stream, MPWC_HEAD_BYTES);
    return head->size > 0 || mpwc_stream_next(stream, head, error);
}

static MpwcStream *open_whole(const MpwcPiece *piece, const MpwcSourceConfig *config, Shape *shape,
                              GError **error)
{
    const size_t block_bytes = config->file.block_bytes;
    g_autoptr(MpwcStream) stream = mpwc_file_open(piece, &config->file, error);
    MpwcBytes head = {0};
    *shape = PLAIN;
    for (size_t layer = 0;; layer++) {
        const char *name = layer == 0 ? piece->path : NULL;
        const MpwcCodec *codec = NULL;
        if (stream == NULL || !peek_head(stream, &head, error))
            return NULL;
        Shape before = *shape;
        *shape = UNSPLITTABLE; /* if it is refused */
        if (config->trust_name && mpwc_format_of_name(name) == NULL)
            head.size = 0;
        if (!mpwc_format_identify(name, head, &codec, error))
            return NULL;
        if (codec == NULL) {
            *shape = before;
            break;
        }
        if (!mpwc_codec_check(codec, error))
            return NULL;
        if (layer == LAYERS_LIMIT) {
            mpwc_fail(error, MPWC_ERROR_INPUT, "it is compressed more than %d times", LAYERS_LIMIT);
            return NULL;
        }
        if (layer == 0 && codec == &mpwc_bzip2 && config->seams != NULL)
            *shape = BZIP2;
        stream = codec == &mpwc_bzip2 ? mpwc_bzip2_open(stream, piece, block_bytes, NULL)
                                      : mpwc_decode_open(stream, codec, block_bytes);
    }

    const char *encoding = mpwc_encoding_declared(head);
    if (encoding == NULL)
        encoding = config->encoding;
    if (encoding == NULL || g_str_equal(encoding, "UTF-8"))
        return g_steal_pointer(&stream);
    *shape = UNSPLITTABLE;
    return mpwc_transcode_open(g_steal_pointer(&stream), encoding, config->replace_invalid,
                               block_bytes);
}

MpwcStream *mpwc_source_open(MpwcPiece *piece, const MpwcSourceConfig *config, GError **error)
{
    Shape shape = UNSPLITTABLE;
    if (!mpwc_piece_is_whole(piece)) {
        MpwcPiece whole = mpwc_piece_whole(piece);
        MpwcSourceConfig glance = *config;
        glance.file = (MpwcFileConfig){.block_bytes = 8 * MPWC_HEAD_BYTES};
        g_autoptr(MpwcStream) start = open_whole(&whole, &glance, &shape, error);
        if (shape == UNSPLITTABLE) {
            /* The first piece reports whatever is wrong with it, once. */
            g_clear_error(error);
            if (piece->begin > 0)
                return NULL;
            *piece = whole;
        } else if (start == NULL) {
            return NULL;
        }
    }
    if (shape == UNSPLITTABLE)
        return open_whole(piece, config, &shape, error);
    MpwcStream *file = mpwc_file_open(piece, &config->file, error);
    if (file == NULL || shape == PLAIN)
        return file;
    return mpwc_bzip2_open(file, piece, config->file.block_bytes, config->seams);
}
