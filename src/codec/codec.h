/* Compression formats. Each is a table of functions over one library; a format whose library was
 * missing at build time keeps its name and has no functions. */
#pragma once

#include "base/bytes.h"

/* A step consumes input and fills output, and moves both on. */
typedef struct {
    MpwcBytes in;
    uint8_t *out;
    size_t room;
    bool last; /* no input follows `in` */
} MpwcFlow;

typedef enum {
    MPWC_STEP_MORE, /* in mid-stream */
    MPWC_STEP_END,  /* a member or frame is complete and all its output given; others may follow */
    MPWC_STEP_DAMAGED, /* see *why */
} MpwcStep;

typedef struct {
    void *(*open)(void);
    MpwcStep (*step)(void *state, MpwcFlow *flow, const char **why);
    void (*close)(void *state);
    void (*restart)(void *state); /* forgets the stream; only where input is decoded in blocks */
} MpwcCoder;

typedef struct {
    const char *name, *suffix, *library;
    /* Time to decode and count a stored byte, in plain bytes. Only for spreading files. */
    unsigned cost;
    MpwcCoder decoder, encoder;
} MpwcCodec;

extern const MpwcCodec mpwc_gzip, mpwc_deflate, mpwc_zstd, mpwc_bzip2, mpwc_xz;

/* Fails, naming the format and what it needs, if this build lacks it. */
bool mpwc_codec_check(const MpwcCodec *codec, GError **error);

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
