/* Compression formats. Each is a table of functions over one library; a format whose library was
 * missing at build time keeps its names and has no functions. A new one is a file here, a row of
 * mpwc_codecs, and a line in the Makefile that finds its library. */
#pragma once

#include "codec/signature.h"

/* A step consumes input and fills output, and moves both on. */
typedef struct {
    MpwcBytes in;
    uint8_t *out;
    size_t room;
    bool last; /* no input follows `in` */
} MpwcFlow;

typedef enum {
    MPWC_STEP_MORE,    /* in mid-stream */
    MPWC_STEP_END,     /* all output is given, and the data may end here; more members may follow */
    MPWC_STEP_DAMAGED, /* see *why */
    MPWC_STEP_NO_MEMORY, /* for the window that a decoder's data asks for */
} MpwcStep;

typedef struct {
    void *(*open)(void);
    MpwcStep (*step)(void *state, MpwcFlow *flow, const char **why);
    void (*close)(void *state);
    void (*restart)(void *state); /* forgets the stream; only where input is decoded in blocks */
    /* Only where the checksum is stored apart from the data. It starts from 0. */
    uint32_t (*checksum)(uint32_t so_far, MpwcBytes more);
} MpwcCoder;

typedef struct {
    const char *name, *library;
    const char *suffix; /* of part files */
    /* Each of these lists ends with a zeroed entry. */
    const char *other_suffixes[4];
    MpwcSignature signatures[3];   /* none if only the suffix tells the format */
    const char *hadoop_classes[3]; /* in org.apache.hadoop.io.compress */
    bool writable;                 /* whether it has an encoder, given its library */
    /* Time to decode and count a stored byte, in plain bytes. Only for spreading files. */
    unsigned cost;
    MpwcCoder decoder, encoder;
} MpwcCodec;

extern const MpwcCodec mpwc_gzip, mpwc_deflate, mpwc_zstd, mpwc_bzip2, mpwc_xz;

/* What a zip's deflated member holds. It is no format of files, and so is not in the list. */
extern const MpwcCodec mpwc_zip_deflate;

/* All of them, then NULL. */
extern const MpwcCodec *const mpwc_codecs[];

/* Each returns NULL if there is none. `suffix` has its dot, and any letter case. */
const MpwcCodec *mpwc_codec_of_suffix(const char *suffix);
const MpwcCodec *mpwc_codec_of_content(MpwcBytes head);

/* Fails, naming the format and what it needs, if this build lacks it. */
MPWC_CHECKED bool mpwc_codec_check(const MpwcCodec *codec, GError **error);

/* For coders: records what a library call has left of the input and of the room. */
static inline void mpwc_flow_advance(MpwcFlow *flow, size_t in_left, size_t room_left)
{
    flow->in = mpwc_bytes_after(flow->in, flow->in.size - in_left);
    flow->out += flow->room - room_left;
    flow->room = room_left;
}

/* For coders. */
static inline MpwcStep mpwc_step_damaged(const char **why, const char *reason)
{
    *why = reason;
    return MPWC_STEP_DAMAGED;
}
