#include "codec/codec.h"

#ifdef HAVE_ZSTD
#include "base/fatal.h"

#include <zstd.h>
#include <zstd_errors.h>

static void *open_decoder(void)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (context == NULL)
        mpwc_out_of_memory();
    /* Some public dumps are made with --long=31, which the default limit refuses. */
    ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return context;
}

static MpwcStep decode(void *state, MpwcFlow *flow, const char **why)
{
    ZSTD_inBuffer in = {flow->in.data, flow->in.size, 0};
    ZSTD_outBuffer out = {flow->out, flow->room, 0};
    size_t status = ZSTD_decompressStream(state, &out, &in);
    mpwc_flow_advance(flow, in.size - in.pos, out.size - out.pos);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return MPWC_STEP_NO_MEMORY;
    if (ZSTD_isError(status))
        return mpwc_step_damaged(why, ZSTD_getErrorName(status));
    return status == 0 ? MPWC_STEP_END : MPWC_STEP_MORE;
}

static void close_decoder(void *state)
{
    ZSTD_freeDCtx(state);
}

static void *open_encoder(void)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (context == NULL)
        mpwc_out_of_memory();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    return context;
}

static MpwcStep encode(void *state, MpwcFlow *flow, const char **why)
{
    ZSTD_inBuffer in = {flow->in.data, flow->in.size, 0};
    ZSTD_outBuffer out = {flow->out, flow->room, 0};
    size_t status =
        ZSTD_compressStream2(state, &out, &in, flow->last ? ZSTD_e_end : ZSTD_e_continue);
    mpwc_flow_advance(flow, in.size - in.pos, out.size - out.pos);
    if (ZSTD_isError(status))
        return mpwc_step_damaged(why, ZSTD_getErrorName(status));
    return flow->last && status == 0 ? MPWC_STEP_END : MPWC_STEP_MORE;
}

static void close_encoder(void *state)
{
    ZSTD_freeCCtx(state);
}
#endif

const MpwcCodec mpwc_zstd = {
    .name = "zstd",
    .suffix = ".zst",
    .other_suffixes = {".zstd"},
    /* A frame, or a skippable frame, which pzstd puts first. */
    .signatures = {MPWC_SIGNATURE("\x28\xB5\x2F\xFD"), MPWC_SIGNATURE("?*M\x18")},
    .hadoop_classes = {"ZStandardCodec"},
    .writable = true,
    .library = "libzstd (libzstd-dev)",
    .cost = 8,
#ifdef HAVE_ZSTD
    .decoder = {open_decoder, decode, close_decoder},
    .encoder = {open_encoder, encode, close_encoder},
#endif
};
