/* The decoder reads one stream. input/bzip2.c gives it a file's blocks, one at a time. */
#include "codec/codec.h"

#ifdef HAVE_BZIP2
#include "base/fatal.h"
#include "base/pages.h"

#include <bzlib.h>

typedef struct {
    bz_stream stream;
    MpwcPages table;
} Coder;

/* The decoder's one large table is read at random, a byte of text for each access. It stays from
 * block to block, on huge pages and in cache. */
static void *allocate(void *opaque, int n, int size)
{
    MpwcPages *table = opaque;
    size_t bytes = (size_t)n * (size_t)size;
    if (bytes < MPWC_MIB)
        return g_malloc(bytes);
    mpwc_pages_reserve(table, bytes);
    return table->data;
}

static void release(void *opaque, void *memory)
{
    if (memory != ((MpwcPages *)opaque)->data)
        g_free(memory);
}

static void restart_decoder(void *state)
{
    Coder *coder = state;
    BZ2_bzDecompressEnd(&coder->stream); /* which does nothing the first time */
    coder->stream = (bz_stream){.bzalloc = allocate, .bzfree = release, .opaque = &coder->table};
    if (BZ2_bzDecompressInit(&coder->stream, 0, 0) != BZ_OK)
        mpwc_out_of_memory();
}

static void *open_decoder(void)
{
    Coder *coder = g_new0(Coder, 1);
    restart_decoder(coder);
    return coder;
}

static bz_stream *aim(void *state, const MpwcFlow *flow)
{
    bz_stream *stream = &((Coder *)state)->stream;
    stream->next_in = (char *)flow->in.data;
    stream->avail_in = (unsigned)flow->in.size;
    stream->next_out = (char *)flow->out;
    stream->avail_out = (unsigned)flow->room;
    return stream;
}

static MpwcStep conclude(const bz_stream *stream, int status, MpwcFlow *flow, const char **why)
{
    mpwc_flow_advance(flow, stream->avail_in, stream->avail_out);
    if (status < 0)
        return mpwc_step_damaged(why, "bad compressed data or checksum");
    return status == BZ_STREAM_END ? MPWC_STEP_END : MPWC_STEP_MORE;
}

static MpwcStep decode(void *state, MpwcFlow *flow, const char **why)
{
    bz_stream *stream = aim(state, flow);
    return conclude(stream, BZ2_bzDecompress(stream), flow, why);
}

static void close_decoder(void *state)
{
    BZ2_bzDecompressEnd(&((Coder *)state)->stream);
    mpwc_pages_clear(&((Coder *)state)->table);
    g_free(state);
}

static void *open_encoder(void)
{
    Coder *coder = g_new0(Coder, 1);
    if (BZ2_bzCompressInit(&coder->stream, 9, 0, 0) != BZ_OK)
        mpwc_out_of_memory();
    return coder;
}

static MpwcStep encode(void *state, MpwcFlow *flow, const char **why)
{
    bz_stream *stream = aim(state, flow);
    return conclude(stream, BZ2_bzCompress(stream, flow->last ? BZ_FINISH : BZ_RUN), flow, why);
}

static void close_encoder(void *state)
{
    BZ2_bzCompressEnd(&((Coder *)state)->stream);
    g_free(state);
}
#endif

const MpwcCodec mpwc_bzip2 = {
    .name = "bzip2",
    .suffix = ".bz2",
    /* The header, and the marker of a block or of an empty stream's end. */
    .signatures = {MPWC_SIGNATURE("BZh?1AY&SY"), MPWC_SIGNATURE("BZh?\x17rE8P\x90")},
    .hadoop_classes = {"BZip2Codec"},
    .writable = true,
    .library = "libbz2 (libbz2-dev)",
    .cost = 120,
#ifdef HAVE_BZIP2
    .decoder = {open_decoder, decode, close_decoder, restart_decoder},
    .encoder = {open_encoder, encode, close_encoder},
#endif
};
