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

static const MpwcSplitter *table_of(MpwcBytes head, const MpwcSourceConfig *config)
{
    return config->trust_name ? NULL : mpwc_splitter_of_table(head);
}

static MPWC_CHECKED bool choose_framing(MpwcStream *text, const MpwcSourceConfig *config,
                                        MpwcFraming *framing, GError **error)
{
    *framing = (MpwcFraming){.boundaries = &mpwc_line_ends, .unit = "line"};
    return config->chooser.choose == NULL ||
           config->chooser.choose(config->chooser.self, text, framing, error);
}

/* Stacks decoders on source->stream, and a converter, until it gives UTF-8. */
static MPWC_CHECKED bool unpack(const char *name, const MpwcSourceConfig *config,
                                MpwcSource *source, GError **error)
{
    const size_t block_bytes = config->file.block_bytes;
    MpwcBytes head;
    for (size_t layer = 0;; layer++) {
        const MpwcCodec *codec;
        if (!peek_head(source->stream, &head, error) ||
            !identify(layer == 0 ? name : NULL, head, config, &codec, error))
            return false;
        if (codec == NULL)
            break;
        if (layer == LAYERS_LIMIT)
            return mpwc_fail(error, MPWC_ERROR_INPUT, "it is compressed more than %d times",
                             LAYERS_LIMIT);
        source->stream = decode(source->stream, codec, block_bytes);
    }
    const char *encoding = encoding_of(head, config);
    if (encoding != NULL)
        source->stream =
            mpwc_transcode_open(source->stream, encoding, config->replace_invalid, block_bytes);
    return true;
}

bool mpwc_source_open(const MpwcPiece *piece, const MpwcSourceConfig *config, MpwcSource *source,
                      GError **error)
{
    MpwcBytes head;
    if ((source->stream = mpwc_file_open(piece, &config->file, error)) == NULL ||
        !peek_head(source->stream, &head, error))
        return false;
    const MpwcSplitter *table = table_of(head, config);
    if (table == NULL)
        return unpack(piece->path, config, source, error) &&
               choose_framing(source->stream, config, &source->framing, error);
    mpwc_source_clear(source);
    return table->open(piece, config, NULL, source, error);
}

/* All pieces must come to the same verdict, so none may be based on a head that a failure cut. */
static MPWC_CHECKED bool peek_whole_head(MpwcStream *stream, MpwcBytes *head, GError **error)
{
    *head = mpwc_stream_peek(stream, MPWC_HEAD_BYTES);
    return mpwc_stream_is_sound(stream, error);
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
    if ((shape->splitter = table_of(head, config)) != NULL)
        return !config->splits_compressed ||
               shape->splitter->applies(piece, &shape->divisible, error);
    if (!identify(piece->path, head, config, &shape->codec, NULL))
        return true;
    if (shape->codec != NULL) {
        const MpwcSplitter *splitter = shape->splitter = mpwc_splitter_of(shape->codec);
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
    if (encoding_of(head, config) != NULL)
        return true;
    MpwcFraming framing;
    if (choose_framing(stream, config, &framing, NULL) && framing.framer == NULL &&
        framing.context.size == 0) {
        shape->divisible = true;
        shape->framing = framing;
    } else {
        mpwc_framing_clear(&framing);
    }
    return mpwc_stream_is_sound(stream, error);
}

bool mpwc_source_open_part(const MpwcPiece *piece, const MpwcSourceConfig *config,
                           const MpwcShape *shape, MpwcBuffer seams[MPWC_SPLITTERS],
                           MpwcSource *source, GError **error)
{
    const MpwcSplitter *splitter = shape->splitter;
    source->framing = shape->framing;
    if (splitter == NULL)
        return (source->stream = mpwc_file_open(piece, &config->file, error)) != NULL;
    return splitter->open(piece, config, &seams[mpwc_splitter_row(splitter)], source, error);
}
