#include "pattern/subject.h"

/* A bad sequence of three bytes starts with F0 to F4, or is a surrogate. Only that byte changes. */
#define OF_FOUR_BYTE_LEAD MPWC_STAND_IN_FIRST
#define OF_SURROGATE      0xFD
/* The first byte of a shorter one is past ASCII, and loses the bit that says it leads. */
#define OF_TWO_BYTES 0xFE
#define OF_ONE_BYTE  0xFF

#define LEADS          0x40
#define FOUR_BYTE_LEAD 0xF0
#define SURROGATE_LEAD 0xED

void mpwc_stand_in(MpwcBytes bad, MpwcBuffer *to)
{
    uint8_t *out = mpwc_buffer_reserve(to, MPWC_STAND_IN_BYTES);
    const uint8_t first = bad.data[0];
    if (bad.size == MPWC_STAND_IN_BYTES) {
        memcpy(out, bad.data, bad.size);
        out[0] = first == SURROGATE_LEAD ? OF_SURROGATE
                                         : (uint8_t)(first - FOUR_BYTE_LEAD + OF_FOUR_BYTE_LEAD);
    } else {
        out[0] = bad.size == 1 ? OF_ONE_BYTE : OF_TWO_BYTES;
        out[1] = first & (uint8_t)~LEADS;
        out[2] = bad.size == 1 ? (uint8_t)(0x80 | (first & LEADS) >> 1) : bad.data[1];
    }
    to->size += MPWC_STAND_IN_BYTES;
}

static void restore(const uint8_t *in, MpwcBuffer *to)
{
    if (in[0] == OF_ONE_BYTE) {
        mpwc_buffer_append_byte(to, (uint8_t)(in[1] | (in[2] << 1 & LEADS)));
    } else if (in[0] == OF_TWO_BYTES) {
        mpwc_buffer_append(to, (const uint8_t[]){in[1] | LEADS, in[2]}, 2);
    } else {
        mpwc_buffer_append_byte(to, in[0] == OF_SURROGATE
                                        ? SURROGATE_LEAD
                                        : (uint8_t)(in[0] - OF_FOUR_BYTE_LEAD + FOUR_BYTE_LEAD));
        mpwc_buffer_append(to, in + 1, 2);
    }
}

/* The place of the first in padded text, or its size. */
static size_t find_stand_in(MpwcBytes text)
{
    for (size_t at = 0; at < text.size; at += sizeof(MpwcLane)) {
        const MpwcLane hits = (MpwcLane)(mpwc_lane_load(text.data + at) >= MPWC_STAND_IN_FIRST);
        if (mpwc_lane_any(hits))
            return MIN(at + mpwc_lane_first(hits), text.size);
    }
    return text.size;
}

static void replace_stand_ins(MpwcBytes text, void (*write)(const uint8_t *, MpwcBuffer *),
                              MpwcBuffer *to)
{
    for (size_t at; (at = find_stand_in(text)) < text.size;) {
        mpwc_buffer_append_padded(to, (MpwcBytes){text.data, at});
        write(text.data + at, to);
        text = mpwc_bytes_after(text, at + MPWC_STAND_IN_BYTES);
    }
    mpwc_buffer_append_padded(to, text);
}

void mpwc_stand_ins_restore(MpwcBytes text, MpwcBuffer *to)
{
    replace_stand_ins(text, restore, to);
}

static void write_replacement(G_GNUC_UNUSED const uint8_t *stand_in, MpwcBuffer *to)
{
    mpwc_buffer_append(to, "\xEF\xBF\xBD", MPWC_STAND_IN_BYTES);
}

void mpwc_subject_from_line(MpwcBytes line, MpwcBuffer *to)
{
    replace_stand_ins(line, write_replacement, to);
}
