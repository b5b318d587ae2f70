#include "input/source.h"

#include "base/error.h"
#include "input/divider.h"
#include "stream/decode.h"
#include "stream/foreign.h"
#include "stream/identify.h"
#include "stream/transcode.h"

/* People do compress twice by accident. A file can also unpack to itself. */
#define LAYERS_LIMIT 4

void mpwc_source_clear(MpwcSource *source)
{
    g_clear_pointer(&source->stream, mpwc_stream_free);
    mpwc_framing_clear(&source->framing);
    source->aligned = false;
    source->container = NULL;
}

/* Fails if looking at the head failed before it gave a byte. */
static MPWC_CHECKED bool peek_head(MpwcStream *stream, MpwcBytes *head, GError **error)
{
    *head = mpwc_stream_peek(stream, MPWC_HEAD_BYTES);
    return head->size > 0 || mpwc_stream_next(stream, head, error);
}

/* `decoded` says whether the head is of the content of a compressed file. */
static MPWC_CHECKED bool identify(const char *path, MpwcBytes head, bool decoded,
                                  const MpwcSourceConfig *config, const MpwcCodec **codec,
                                  GError **error)
{
    const char *name = decoded ? NULL : path;
    if (config->trust_name && mpwc_codec_of_name(name) == NULL)
        head.size = 0;
    *codec = NULL;
    if (!mpwc_identify(name, head, codec, error))
        return false;
    return *codec != NULL ? mpwc_codec_check(*codec, error)
                          : !decoded || mpwc_check_unpacked(path, head, error);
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
    const MpwcDivider *divider = mpwc_divider_of(codec);
    return divider != NULL && divider->decode != NULL ? divider->decode(below, block_bytes)
                                                      : mpwc_decode_open(below, codec, block_bytes);
}

static const MpwcDivider *table_of(MpwcBytes head, const MpwcSourceConfig *config)
{
    return config->trust_name ? NULL : mpwc_divider_of_table(head);
}

static MPWC_CHECKED bool choose_framing(MpwcStream *text, const MpwcSourceConfig *config,
                                        MpwcFraming *framing, GError **error)
{
    *framing = (MpwcFraming){.boundaries = &mpwc_line_ends, .unit = "line"};
    return config->chooser.choose == NULL ||
           config->chooser.choose(config->chooser.self, text, framing, error);
}

/* A name is enough, as an archive may be empty, cut short or have a program before it. But a text
 * that was compressed under a name such as .tgz is still a text. */
static const MpwcContainer *container_of(const char *path, MpwcBytes head, bool decoded,
                                         const MpwcSourceConfig *config)
{
    const MpwcContainer *found = config->trust_name ? NULL : mpwc_container_of_content(head);
    if (found != NULL || mpwc_codec_of_content(head) != NULL)
        return found;
    if (decoded ? head.size > 0 && memchr(head.data, 0, head.size) == NULL
                : mpwc_codec_of_name(path) != NULL)
        return NULL;
    return mpwc_container_of_name(path);
}

/* Stacks decoders on source->stream until it gives an archive, or else text with this head. */
static MPWC_CHECKED bool unpack(const char *path, const MpwcSourceConfig *config,
                                MpwcSource *source, MpwcBytes *head, GError **error)
{
    for (size_t layer = 0;; layer++) {
        const MpwcCodec *codec;
        if (!peek_head(source->stream, head, error))
            return false;
        if ((source->container = container_of(path, *head, layer > 0, config)) != NULL)
            return mpwc_container_of_content(*head) != NULL ||
                   mpwc_check_download(source->container->name, *head, error);
        if (!identify(path, *head, layer > 0, config, &codec, error))
            return false;
        if (codec == NULL)
            return true;
        if (layer == LAYERS_LIMIT)
            return mpwc_fail(error, MPWC_ERROR_INPUT, "it is compressed more than %d times",
                             LAYERS_LIMIT);
        source->stream = decode(source->stream, codec, config->file.block_bytes);
    }
}

static MPWC_CHECKED bool open_text(MpwcBytes head, const MpwcSourceConfig *config,
                                   MpwcSource *source, GError **error)
{
    const char *encoding = encoding_of(head, config);
    if (encoding != NULL)
        source->stream = mpwc_transcode_open(source->stream, encoding, config->replace_invalid,
                                             config->file.block_bytes);
    return choose_framing(source->stream, config, &source->framing, error);
}

static MPWC_CHECKED bool check_archive(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                       const MpwcSource *source, GError **error)
{
    const char *name = source->container->name;
    if (config->members.judge == NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "it is a %s archive; give one text file", name);
    if (!source->container->seeks || (piece->size > 0 && source->stream->below == NULL))
        return true;
    if (source->stream->peeked.size == 0)
        return mpwc_fail_damaged(name, NULL, error);
    return mpwc_fail(
        error, MPWC_ERROR_INPUT, "it is a %s archive, whose index is at its end; %s", name,
        source->stream->below != NULL ? "decompress it first" : "save it to a file, and name that");
}

/* Its format shows at the start of the file. */
static MPWC_CHECKED bool open_run(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                  MpwcSource *source, GError **error)
{
    MpwcShape shape;
    if (!mpwc_source_probe(piece, config, &shape, error))
        return false;
    if ((source->container = shape.container) == NULL)
        return mpwc_fail(error, MPWC_ERROR_FAILED, "it changed while it was being counted");
    return (source->stream = mpwc_file_open(piece, &config->file, error)) != NULL;
}

bool mpwc_source_open(const MpwcPiece *piece, const MpwcSourceConfig *config, MpwcSource *source,
                      GError **error)
{
    if (piece->members.known)
        return open_run(piece, config, source, error);
    MpwcBytes head;
    if ((source->stream = mpwc_file_open(piece, &config->file, error)) == NULL ||
        !peek_head(source->stream, &head, error))
        return false;
    const MpwcDivider *table = table_of(head, config);
    if (table != NULL) {
        mpwc_source_clear(source);
        return table->open(piece, config, NULL, source, error);
    }
    if (!unpack(piece->path, config, source, &head, error))
        return false;
    return source->container != NULL ? check_archive(piece, config, source, error)
                                     : open_text(head, config, source, error);
}

bool mpwc_source_open_member(MpwcStream *member, const char *path, const MpwcSourceConfig *config,
                             MpwcSource *source, GError **error)
{
    static const char remedy[] = "unpack the outer archive first, or leave it out with --exclude";
    MpwcBytes head;
    source->stream = member;
    if (!peek_head(member, &head, error))
        return false;
    if (table_of(head, config) != NULL)
        return mpwc_fail(error, MPWC_ERROR_INPUT, "it is a Parquet file within an archive; %s",
                         remedy);
    if (!unpack(path, config, source, &head, error))
        return false;
    if (source->container == NULL)
        return open_text(head, config, source, error);
    const char *foreign = mpwc_foreign_of_suffix(mpwc_suffix_of(path), head);
    if (foreign != NULL)
        return mpwc_fail_foreign(foreign, error);
    return mpwc_fail(error, MPWC_ERROR_INPUT, "it is a %s archive within an archive; %s",
                     source->container->name, remedy);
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
    if ((shape->divider = table_of(head, config)) != NULL)
        return !config->divides_compressed ||
               shape->divider->can_divide(piece, &shape->divisible, error);
    if ((shape->container = container_of(piece->path, head, false, config)) != NULL ||
        !identify(piece->path, head, false, config, &shape->codec, NULL))
        return true;
    if (shape->codec != NULL) {
        const MpwcDivider *divider = shape->divider = mpwc_divider_of(shape->codec);
        bool divides = divider != NULL && config->divides_compressed;
        if (divides && divider->can_divide != NULL && !divider->can_divide(piece, &divides, error))
            return false;
        if (!divides)
            return true;
        stream = decode(stream, shape->codec, peeking.block_bytes);
        const MpwcCodec *inner;
        if (!peek_whole_head(stream, &head, error))
            return false;
        if (container_of(piece->path, head, true, config) != NULL ||
            !identify(piece->path, head, true, config, &inner, NULL) || inner != NULL)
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
                           const MpwcShape *shape, MpwcBuffer *seams, MpwcSource *source,
                           GError **error)
{
    const MpwcDivider *divider = shape->divider;
    source->framing = shape->framing;
    if (divider == NULL)
        return (source->stream = mpwc_file_open(piece, &config->file, error)) != NULL;
    return divider->open(piece, config, &seams[mpwc_divider_row(divider)], source, error);
}
