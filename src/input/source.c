#include "input/source.h"

#include "base/error.h"
#include "input/decode.h"
#include "input/format.h"
#include "input/transcode.h"

/* People do compress twice by accident. A file can also unpack to itself. */
#define LAYERS_LIMIT 4

/* Fails if looking at the head failed before it gave a byte. */
static MPWC_CHECKED bool peek_head(MpwcStream *stream, MpwcBytes *head, GError **error)
{
    *head = mpwc_stream_peek(stream, MPWC_HEAD_BYTES);
    return head->size > 0 || mpwc_stream_next(stream, head, error);
}

/* `name` is NULL for the content of a compressed file. */
static MPWC_CHECKED bool identify(const char *name, MpwcBytes head, const MpwcSourceConfig *config,
                                  const MpwcCodec **codec, GError **error)
{
    if (config->trust_name && mpwc_format_of_name(name) == NULL)
        head.size = 0;
    *codec = NULL;
    return mpwc_format_identify(name, head, codec, error) &&
           (*codec == NULL || mpwc_codec_check(*codec, error));
}

/* NULL for UTF-8. */
static const char *encoding_of(MpwcBytes head, const MpwcSourceConfig *config)
{
    const char *encoding = config->trust_name ? NULL : mpwc_encoding_declared(head);
    if (encoding == NULL)
        encoding = config->encoding;
    return g_strcmp0(encoding, "UTF-8") != 0 ? encoding : NULL;
}

static MpwcStream *decode(MpwcStream *below, const MpwcCodec *codec, size_t block_bytes)
{
    const MpwcSplitter *splitter = mpwc_splitter_of(codec);
    return splitter != NULL && splitter->decode != NULL
               ? splitter->decode(below, block_bytes)
               : mpwc_decode_open(below, codec, block_bytes);
}

MpwcStream *mpwc_source_open(const MpwcPiece *piece, const MpwcSourceConfig *config, GError **error)
{
    const size_t block_bytes = config->file.block_bytes;
    g_autoptr(MpwcStream) stream = mpwc_file_open(piece, &config->file, error);
    MpwcBytes head = {0};
    for (size_t layer = 0;; layer++) {
        const MpwcCodec *codec;
        if (stream == NULL || !peek_head(stream, &head, error) ||
            !identify(layer == 0 ? piece->path : NULL, head, config, &codec, error))
            return NULL;
        if (codec == NULL)
            break;
        if (layer == LAYERS_LIMIT) {
            mpwc_fail(error, MPWC_ERROR_INPUT, "it is compressed more than %d times", LAYERS_LIMIT);
            return NULL;
        }
        stream = decode(stream, codec, block_bytes);
    }
    const char *encoding = encoding_of(head, config);
    if (encoding == NULL)
        return g_steal_pointer(&stream);
    return mpwc_transcode_open(g_steal_pointer(&stream), encoding, config->replace_invalid,
                               block_bytes);
}

/* All pieces must come to the same verdict, so none may be based on a head that a failure cut. */
static MPWC_CHECKED bool peek_whole_head(MpwcStream *stream, MpwcBytes *head, GError **error)
{
    *head = mpwc_stream_peek(stream, MPWC_HEAD_BYTES);
    return head->size >= MPWC_HEAD_BYTES || mpwc_stream_is_sound(stream, error);
}

bool mpwc_source_probe(const MpwcPiece *piece, const MpwcSourceConfig *config, MpwcShape *shape,
                       GError **error)
{
    const MpwcFileConfig peeking = {MPWC_IO_PEEK, 8 * MPWC_HEAD_BYTES};
    const MpwcPiece whole = mpwc_piece_range(piece, 0, piece->size);
    g_autoptr(MpwcStream) stream = mpwc_file_open(&whole, &peeking, error);
    MpwcBytes head;
    *shape = (MpwcShape){0};
    if (stream == NULL || !peek_whole_head(stream, &head, error))
        return false;
    if (!identify(piece->path, head, config, &shape->codec, NULL))
        return true;
    if (shape->codec != NULL) {
        const MpwcSplitter *splitter = mpwc_splitter_of(shape->codec);
        bool splits = splitter != NULL && config->splits_compressed;
        if (splits && splitter->applies != NULL && !splitter->applies(piece, &splits, error))
            return false;
        if (!splits)
            return true;
        stream = decode(stream, shape->codec, peeking.block_bytes);
        const MpwcCodec *inner;
        if (!peek_whole_head(stream, &head, error))
            return false;
        if (!identify(NULL, head, config, &inner, NULL) || inner != NULL)
            return true;
    }
    shape->divisible = encoding_of(head, config) == NULL;
    return true;
}

bool mpwc_source_open_part(const MpwcPiece *piece, const MpwcSourceConfig *config, MpwcShape shape,
                           MpwcBuffer seams[MPWC_SPLITTERS], MpwcStream **stream, GError **error)
{
    if (shape.codec == NULL)
        return (*stream = mpwc_file_open(piece, &config->file, error)) != NULL;
    size_t i = mpwc_splitter_index(shape.codec);
    return mpwc_splitters[i]->open(piece, &config->file, &seams[i], stream, error);
}
