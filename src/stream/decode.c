#include "stream/decode.h"

typedef struct {
    MpwcStream stream;
    const MpwcCodec *codec;
    void *state;
    MpwcFlow flow;
    bool between_members;
    bool may_hold_output;
    size_t block_bytes;
    MpwcBuffer out;
} Decoder;

static MPWC_CHECKED bool fill(Decoder *decoder, GError **error)
{
    MpwcFlow *flow = &decoder->flow;
    while (flow->room > 0) {
        if (flow->in.size == 0 && !flow->last && !decoder->may_hold_output) {
            if (!mpwc_stream_next(decoder->stream.below, &flow->in, error))
                return false;
            flow->last = flow->in.size == 0;
        }
        if (flow->last && decoder->between_members)
            return true;

        const char *why = NULL;
        size_t room = flow->room;
        MpwcStep step = decoder->codec->decoder.step(decoder->state, flow, &why);
        if (step == MPWC_STEP_NO_MEMORY)
            return mpwc_fail_no_memory(decoder->codec->name, error);
        if (step == MPWC_STEP_DAMAGED ||
            (step == MPWC_STEP_MORE && flow->last && flow->room == room))
            return mpwc_fail_damaged(decoder->codec->name, why, error);
        decoder->between_members = step == MPWC_STEP_END;
        decoder->may_hold_output = step == MPWC_STEP_MORE && flow->room == 0;
    }
    return true;
}

static MPWC_CHECKED bool read_decoded(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Decoder *decoder = (Decoder *)stream;
    decoder->flow.out = mpwc_buffer_reserve(&decoder->out, decoder->block_bytes);
    decoder->flow.room = decoder->block_bytes;
    bool filled = fill(decoder, error);
    *block = (MpwcBytes){decoder->out.data, decoder->block_bytes - decoder->flow.room};
    return filled;
}

static void close_decoder(MpwcStream *stream)
{
    Decoder *decoder = (Decoder *)stream;
    decoder->codec->decoder.close(decoder->state);
    mpwc_buffer_clear(&decoder->out);
}

MpwcStream *mpwc_decode_open(MpwcStream *below, const MpwcCodec *codec, size_t block_bytes)
{
    Decoder *decoder = g_new(Decoder, 1);
    *decoder = (Decoder){{.read = read_decoded, .close = close_decoder, .below = below},
                         codec,
                         codec->decoder.open(),
                         .block_bytes = block_bytes};
    return &decoder->stream;
}
