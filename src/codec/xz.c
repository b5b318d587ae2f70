#include "codec/codec.h"

#ifdef HAVE_LZMA
#include "base/fatal.h"

#include <lzma.h>

static void *open_decoder(void)
{
    lzma_stream *stream = g_new0(lzma_stream, 1);
    if (lzma_stream_decoder(stream, UINT64_MAX, LZMA_CONCATENATED) != LZMA_OK)
        mpwc_out_of_memory();
    return stream;
}

static MpwcStep decode(void *state, MpwcFlow *flow, const char **why)
{
    lzma_stream *stream = state;
    stream->next_in = flow->in.data;
    stream->avail_in = flow->in.size;
    stream->next_out = flow->out;
    stream->avail_out = flow->room;
    lzma_ret status = lzma_code(stream, flow->last ? LZMA_FINISH : LZMA_RUN);
    mpwc_flow_advance(flow, stream->avail_in, stream->avail_out);
    if (status == LZMA_OK || status == LZMA_BUF_ERROR)
        return MPWC_STEP_MORE;
    if (status == LZMA_STREAM_END)
        return MPWC_STEP_END;
    if (status == LZMA_MEM_ERROR)
        return MPWC_STEP_NO_MEMORY;
    return mpwc_step_damaged(why, "bad compressed data or checksum");
}

static void close_decoder(void *state)
{
    lzma_end(state);
    g_free(state);
}
#endif

const MpwcCodec mpwc_xz = {
    .name = "xz",
    .suffix = ".xz",
    .signatures = {MPWC_SIGNATURE("\3757zXZ")},
    .library = "liblzma (liblzma-dev)",
    .cost = 60,
#ifdef HAVE_LZMA
    .decoder = {open_decoder, decode, close_decoder},
#endif
};
