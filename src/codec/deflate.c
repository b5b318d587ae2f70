/* gzip, the zlib format of Hadoop's .deflate, and a zip's bare deflate data, through ISA-L. */
#include "codec/codec.h"

#ifdef HAVE_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

/* What a gzip file has shown last. */
typedef enum {
    GZIP_IN_MEMBER,
    GZIP_AFTER_MEMBER,
    GZIP_IN_PADDING,
} GzipPlace;

typedef struct {
    struct inflate_state inflate;
    bool gzip, in_header;
    GzipPlace place;
    bool in_bgzf; /* between a BGZF block with data and the empty one that ends their series */
    struct isal_gzip_header gzip_header;
    struct isal_zlib_header zlib_header;
    /* What ISA-L had read past the end of the last member. */
    uint8_t overread[sizeof(uint64_t)];
    MpwcBytes owed;
    uint8_t extra[UINT16_MAX]; /* the gzip header's extra field */
} Decoder;

static void begin_member(Decoder *decoder)
{
    isal_inflate_reset(&decoder->inflate);
    isal_gzip_header_init(&decoder->gzip_header);
    decoder->gzip_header.extra = decoder->extra;
    decoder->gzip_header.extra_buf_len = sizeof decoder->extra;
    decoder->in_header = true;
}

static void *open_decoder(bool gzip)
{
    Decoder *decoder = g_new(Decoder, 1);
    isal_inflate_init(&decoder->inflate);
    decoder->inflate.crc_flag = gzip ? ISAL_GZIP_NO_HDR_VER : ISAL_ZLIB_NO_HDR_VER;
    decoder->gzip = gzip;
    decoder->place = GZIP_IN_MEMBER;
    decoder->in_bgzf = false;
    decoder->owed = (MpwcBytes){decoder->overread, 0};
    begin_member(decoder);
    return decoder;
}

static void *open_gzip_decoder(void)
{
    return open_decoder(true);
}

static void *open_zlib_decoder(void)
{
    return open_decoder(false);
}

static void *open_bare_decoder(void)
{
    Decoder *decoder = open_decoder(false);
    decoder->inflate.crc_flag = ISAL_DEFLATE;
    decoder->in_header = false;
    return decoder;
}

/* isal_inflate() would read the header too, but forgets it when it spans two calls. */
static int read_header(Decoder *decoder)
{
    int status = decoder->gzip ? isal_read_gzip_header(&decoder->inflate, &decoder->gzip_header)
                               : isal_read_zlib_header(&decoder->inflate, &decoder->zlib_header);
    decoder->in_header = status != ISAL_DECOMP_OK;
    return status;
}

static MpwcStep decode_flow(Decoder *decoder, MpwcFlow *flow, const char **why)
{
    struct inflate_state *inflate = &decoder->inflate;
    inflate->next_in = (uint8_t *)flow->in.data;
    inflate->avail_in = (uint32_t)flow->in.size;
    inflate->next_out = flow->out;
    inflate->avail_out = (uint32_t)flow->room;
    int status = decoder->in_header ? read_header(decoder) : ISAL_DECOMP_OK;
    if (!decoder->in_header)
        status = isal_inflate(inflate);
    /* After an error ISA-L's counts can be out of range. */
    mpwc_flow_advance(flow, MIN(inflate->avail_in, flow->in.size),
                      MIN(inflate->avail_out, flow->room));
    if (status == ISAL_INCORRECT_CHECKSUM)
        return mpwc_step_damaged(why, "wrong checksum");
    if (status < 0)
        return mpwc_step_damaged(why, decoder->in_header ? "bad header" : "bad compressed data");
    return inflate->block_state == ISAL_BLOCK_FINISH ? MPWC_STEP_END : MPWC_STEP_MORE;
}

/* A BGZF block is a member with the subfield BC (SAM specification, section 4.1). */
static bool is_bgzf_block(const struct isal_gzip_header *header)
{
    const size_t subfield_header = 4;
    for (size_t at = 0; at + subfield_header <= header->extra_len;) {
        const uint8_t *subfield = header->extra + at;
        if (memcmp(subfield, "BC\2\0", subfield_header) == 0)
            return true;
        at += subfield_header + (size_t)(subfield[2] | subfield[3] << 8);
    }
    return false;
}

/* Tapes and block devices pad a file with zeros. Zeros before more data are a hole in it. */
static MpwcStep skip_padding(MpwcFlow *flow, const char **why)
{
    for (size_t i = 0; i < flow->in.size; i++) {
        if (flow->in.data[i] != 0)
            return mpwc_step_damaged(why, "more data follows a run of zeros");
    }
    mpwc_flow_advance(flow, 0, flow->room);
    return MPWC_STEP_END;
}

static MpwcStep decode_gzip(void *state, MpwcFlow *flow, const char **why)
{
    Decoder *decoder = state;
    if (decoder->place == GZIP_AFTER_MEMBER && flow->in.size > 0)
        decoder->place = flow->in.data[0] == 0 ? GZIP_IN_PADDING : GZIP_IN_MEMBER;
    if (decoder->place == GZIP_IN_PADDING)
        return skip_padding(flow, why);
    MpwcStep step = decode_flow(decoder, flow, why);
    if (step != MPWC_STEP_END)
        return step;

    bool is_block = is_bgzf_block(&decoder->gzip_header);
    if (decoder->in_bgzf && !is_block)
        return mpwc_step_damaged(why, "a truncated BGZF file is joined to another");
    decoder->in_bgzf = is_block && decoder->inflate.total_out > 0;
    begin_member(decoder);
    if (decoder->in_bgzf)
        return MPWC_STEP_MORE;
    decoder->place = GZIP_AFTER_MEMBER;
    return MPWC_STEP_END;
}

static MpwcStep decode_zlib(void *state, MpwcFlow *flow, const char **why)
{
    Decoder *decoder = state;
    if (decoder->owed.size > 0) {
        /* Too few bytes to end a member. */
        MpwcFlow owed = {decoder->owed, flow->out, flow->room, false};
        MpwcStep step = decode_flow(decoder, &owed, why);
        decoder->owed = owed.in;
        mpwc_flow_advance(flow, flow->in.size, owed.room);
        return step;
    }
    MpwcStep step = decode_flow(decoder, flow, why);
    if (step != MPWC_STEP_END)
        return step;
    /* ISA-L reads eight bytes ahead, and zlib's trailer has only four. */
    uint64_t ahead = GUINT64_TO_LE(decoder->inflate.read_in);
    memcpy(decoder->overread, &ahead, sizeof ahead);
    decoder->owed = (MpwcBytes){decoder->overread, (size_t)decoder->inflate.read_in_length / 8};
    begin_member(decoder);
    return decoder->owed.size > 0 ? MPWC_STEP_MORE : MPWC_STEP_END;
}

/* What follows the last block is padding, as it is to unzip. */
static MpwcStep decode_bare(void *state, MpwcFlow *flow, const char **why)
{
    Decoder *decoder = state;
    const MpwcStep step = decoder->inflate.block_state == ISAL_BLOCK_FINISH
                              ? MPWC_STEP_END
                              : decode_flow(decoder, flow, why);
    if (step == MPWC_STEP_END)
        mpwc_flow_advance(flow, 0, flow->room);
    return step;
}

static uint32_t add_to_crc(uint32_t so_far, MpwcBytes more)
{
    return crc32_gzip_refl(so_far, more.data, more.size);
}

typedef struct {
    struct isal_zstream stream;
    uint8_t level_buffer[ISAL_DEF_LVL2_DEFAULT];
} Encoder;

static void *open_encoder(uint16_t wrapper)
{
    Encoder *encoder = g_new0(Encoder, 1);
    isal_deflate_init(&encoder->stream);
    encoder->stream.gzip_flag = wrapper;
    encoder->stream.level = 2;
    encoder->stream.level_buf = encoder->level_buffer;
    encoder->stream.level_buf_size = sizeof encoder->level_buffer;
    return encoder;
}

static void *open_gzip_encoder(void)
{
    return open_encoder(IGZIP_GZIP);
}

static void *open_zlib_encoder(void)
{
    return open_encoder(IGZIP_ZLIB);
}

static MpwcStep encode(void *state, MpwcFlow *flow, const char **why)
{
    struct isal_zstream *stream = &((Encoder *)state)->stream;
    stream->next_in = (uint8_t *)flow->in.data;
    stream->avail_in = (uint32_t)flow->in.size;
    stream->next_out = flow->out;
    stream->avail_out = (uint32_t)flow->room;
    stream->end_of_stream = flow->last;
    if (isal_deflate(stream) != COMP_OK)
        return mpwc_step_damaged(why, "ISA-L failed");
    mpwc_flow_advance(flow, stream->avail_in, stream->avail_out);
    return stream->internal_state.state == ZSTATE_END ? MPWC_STEP_END : MPWC_STEP_MORE;
}
#endif

const MpwcCodec mpwc_gzip = {
    .name = "gzip",
    .suffix = ".gz",
    .other_suffixes = {".gzip", ".tgz", ".bgz"},
    .signatures = {MPWC_SIGNATURE("\x1F\x8B")},
    .hadoop_classes = {"GzipCodec"},
    .writable = true,
    .library = "ISA-L (libisal-dev)",
    .cost = 8,
#ifdef HAVE_ISAL
    .decoder = {open_gzip_decoder, decode_gzip, g_free},
    .encoder = {open_gzip_encoder, encode, g_free},
#endif
};

const MpwcCodec mpwc_deflate = {
    .name = "deflate",
    .suffix = ".deflate", /* zlib's header is too weak to be a signature */
    .hadoop_classes = {"DefaultCodec", "DeflateCodec"},
    .writable = true,
    .library = "ISA-L (libisal-dev)",
    .cost = 8,
#ifdef HAVE_ISAL
    .decoder = {open_zlib_decoder, decode_zlib, g_free},
    .encoder = {open_zlib_encoder, encode, g_free},
#endif
};

const MpwcCodec mpwc_zip_deflate = {
    .name = "zip",
#ifdef HAVE_ISAL
    .decoder = {open_bare_decoder, decode_bare, g_free, .checksum = add_to_crc},
#endif
};
