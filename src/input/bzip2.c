/* bzip2, a block at a time, from anywhere in a file.
 *
 * A block starts at any bit, with a 48-bit marker that may also turn up by chance inside one. So a
 * marker is only a candidate: a block is what decodes and has the right checksum, and no text is
 * given out before that is known. A piece owns the blocks whose markers start in its range. */
#include "input/divider.h"

#include "base/error.h"
#include "input/seam.h"

#define BLOCK_MARKER ((uint64_t)0x314159265359)
#define END_MARKER   ((uint64_t)0x177245385090)
#define MARKER_BITS  48
#define SUM_BITS     32
#define HEADER_BITS  32

/* A block has at most 900,000 symbols of 20 bits, and its tables. */
#define LONGEST_BLOCK_BITS ((uint64_t)4 * MPWC_MIB * 8)
#define NONE               UINT64_MAX

typedef struct {
    MpwcStream stream;
    MpwcBuffer raw; /* the file from bit `raw_bit`, a multiple of 8 */
    uint64_t raw_bit;
    uint64_t bit, end_bit; /* the next thing to parse; the end of the piece */
    bool searching, at_header, sum_is_partial;
    bool in_marker[256]; /* the values that the third byte of a marker can take */
    MpwcSeam seam;
    MpwcBuffer *seams; /* NULL once the seam is complete, or if none is wanted */
    void *decoder;
    MpwcBuffer aligned, text;
    MpwcBytes unread;
    size_t block_bytes;
    GError *failure; /* of the stream below, which looks like its end until it is reported */
} Bzip2;

/* Whether the file has all bits before `end`. */
static bool have(Bzip2 *bz, uint64_t end)
{
    while (bz->raw_bit + 8 * bz->raw.size < end) {
        MpwcBytes block;
        if (bz->failure != NULL || !mpwc_stream_next(bz->stream.below, &block, &bz->failure) ||
            block.size == 0)
            return false;
        mpwc_buffer_append(&bz->raw, block.data, block.size);
    }
    return true;
}

static const uint8_t *byte_at(const Bzip2 *bz, uint64_t bit)
{
    return bz->raw.data + (bit - bz->raw_bit) / 8;
}

/* Up to 56 bits. */
static uint64_t bits_at(const Bzip2 *bz, uint64_t bit, unsigned n)
{
    return mpwc_load_prefix(byte_at(bz, bit), 8) << bit % 8 >> (64 - n);
}

static void forget_before(Bzip2 *bz, uint64_t bit)
{
    size_t bytes = MIN((bit - bz->raw_bit) / 8, bz->raw.size);
    /* Waiting until half is stale keeps the moves linear when blocks are tiny. */
    if (bytes < bz->raw.size / 2)
        return;
    mpwc_buffer_drop(&bz->raw, bytes);
    bz->raw_bit += 8 * bytes;
}

/* The first marker of either kind in [from, to), or NONE. */
static uint64_t find_marker(Bzip2 *bz, uint64_t from, uint64_t to)
{
    for (uint64_t byte = from / 8 * 8; byte < to && have(bz, byte + MARKER_BITS); byte += 8) {
        if (!bz->in_marker[byte_at(bz, byte)[2]])
            continue;
        for (uint64_t bit = MAX(byte, from); bit < MIN(byte + 8, to); bit++) {
            uint64_t found = have(bz, bit + MARKER_BITS) ? bits_at(bz, bit, MARKER_BITS) : 0;
            if (found == BLOCK_MARKER || found == END_MARKER)
                return bit;
        }
    }
    return NONE;
}

/* Gives the decoder some input, and collects all the text that it can make of it. */
static bool feed(Bzip2 *bz, MpwcBytes in, const char **why)
{
    MpwcFlow flow = {.in = in};
    do {
        flow.out = mpwc_buffer_reserve(&bz->text, flow.room = MPWC_MIB);
        if (mpwc_bzip2.decoder.step(bz->decoder, &flow, why) != MPWC_STEP_MORE)
            return false;
        bz->text.size += MPWC_MIB - flow.room;
    } while (flow.room == 0);
    return true;
}

/* Decodes the block at bz->bit into bz->text, and returns the position after it. On failure returns
 * NONE, with *why unset if the file just ends. */
static uint64_t decode_block(Bzip2 *bz, const char **why)
{
    const uint64_t start = bz->bit, limit = start + LONGEST_BLOCK_BITS;
    mpwc_bzip2.decoder.restart(bz->decoder);
    bz->text.size = 0;
    bool sound = feed(bz, (MpwcBytes){(const uint8_t *)"BZh9", HEADER_BITS / 8}, why);
    /* libbz2 gives text only once it has a whole block, so a marker that brings none was false. */
    uint64_t fed = start, next = start + MARKER_BITS - 1;
    while (sound && bz->text.size == 0 && (next = find_marker(bz, next + 1, limit)) != NONE) {
        size_t size = (next + 7 - fed) / 8;
        const uint8_t *from = byte_at(bz, fed);
        uint8_t *to = mpwc_buffer_reserve(&bz->aligned, size);
        for (size_t i = 0, shift = start % 8; i < size; i++)
            to[i] = (uint8_t)((from[i] << 8 | from[i + 1]) >> (8 - shift));
        fed += 8 * size;
        sound = feed(bz, (MpwcBytes){to, size}, why);
    }
    if (*why == NULL && (!sound || (next == NONE && have(bz, limit))))
        *why = "a block does not end at a marker";
    return sound ? next : NONE;
}

static void accept_block(Bzip2 *bz, uint64_t next)
{
    MpwcStreamSum sum = {1, (uint32_t)bits_at(bz, bz->bit + MARKER_BITS, SUM_BITS)};
    bz->seam.tail = mpwc_stream_sum_join(bz->seam.tail, sum);
    bz->unread = mpwc_buffer_bytes(&bz->text);
    bz->bit = next;
}

static void complete_seam(Bzip2 *bz, uint64_t next)
{
    bz->seam.next = next;
    if (bz->seams != NULL)
        mpwc_buffer_append(bz->seams, &bz->seam, sizeof bz->seam);
    bz->seams = NULL;
}

/* Damage that this passes over is found by the piece before, which reads on into it. */
static void find_first_block(Bzip2 *bz)
{
    while (bz->searching && bz->bit < bz->end_bit && have(bz, bz->bit + MARKER_BITS)) {
        forget_before(bz, bz->bit);
        uint64_t stop = MIN(bz->end_bit, bz->bit + LONGEST_BLOCK_BITS);
        uint64_t marker = find_marker(bz, bz->bit, stop), next = NONE;
        const char *why = NULL;
        bz->seam.first = bz->bit = MIN(marker, stop);
        if (marker != NONE && bits_at(bz, marker, MARKER_BITS) == BLOCK_MARKER)
            next = decode_block(bz, &why);
        bz->searching = next == NONE;
        if (bz->searching)
            bz->bit += marker != NONE;
        else
            accept_block(bz, next);
    }
}

static bool end_stream(Bzip2 *bz, const char **why)
{
    uint32_t stored = (uint32_t)bits_at(bz, bz->bit + MARKER_BITS, SUM_BITS);
    if (bz->sum_is_partial) {
        bz->seam.closes = true;
        bz->seam.head = bz->seam.tail;
        bz->seam.stored = stored;
    } else if (stored != bz->seam.tail.value) {
        *why = "wrong stream checksum";
        return false;
    }
    bz->seam.tail = (MpwcStreamSum){0};
    bz->sum_is_partial = false;
    bz->at_header = true;
    bz->bit = (bz->bit + MARKER_BITS + SUM_BITS + 7) / 8 * 8;
    return true;
}

/* Tapes and block devices pad a file with zeros. Zeros before more data are a hole in it. */
static bool skip_padding(Bzip2 *bz, const char **why)
{
    for (; have(bz, bz->bit + 8); bz->bit += 8) {
        if (*byte_at(bz, bz->bit) != 0) {
            *why = "more data follows a run of zeros";
            return false;
        }
        forget_before(bz, bz->bit);
    }
    return true;
}

/* Parses on until there is text or the file ends. On failure *why is as for decode_block(). */
static bool parse(Bzip2 *bz, const char **why)
{
    while (bz->unread.size == 0) {
        forget_before(bz, bz->bit);
        if (bz->at_header) {
            if (have(bz, bz->bit + 8) && *byte_at(bz, bz->bit) == 0 && !skip_padding(bz, why))
                return false;
            if (!have(bz, bz->bit + 8)) {
                complete_seam(bz, MPWC_SEAM_END);
                return true;
            }
            if (!have(bz, bz->bit + HEADER_BITS))
                return false;
            const uint8_t *header = byte_at(bz, bz->bit);
            if (memcmp(header, "BZh", 3) != 0 || header[3] < '1' || header[3] > '9') {
                *why = "something else follows it";
                return false;
            }
            bz->bit += HEADER_BITS;
            bz->at_header = false;
        }
        if (!have(bz, bz->bit + MARKER_BITS + SUM_BITS))
            return false;
        if (bits_at(bz, bz->bit, MARKER_BITS) == END_MARKER) {
            if (!end_stream(bz, why))
                return false;
            continue;
        }
        bz->stream.beyond = bz->bit >= bz->end_bit;
        if (bz->stream.beyond)
            complete_seam(bz, bz->bit);
        uint64_t next = decode_block(bz, why);
        if (next == NONE)
            return false;
        accept_block(bz, next);
    }
    return true;
}

static MPWC_CHECKED bool read_text(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Bzip2 *bz = (Bzip2 *)stream;
    const char *why = NULL;
    find_first_block(bz);
    bool parsed = bz->searching || parse(bz, &why);
    if (bz->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&bz->failure));
        return false;
    }
    if (!parsed)
        return mpwc_fail_damaged(mpwc_bzip2.name, why, error);
    if (bz->unread.size > 0) {
        *block = (MpwcBytes){bz->unread.data, MIN(bz->unread.size, bz->block_bytes)};
        bz->unread = mpwc_bytes_after(bz->unread, block->size);
    }
    return true;
}

static void close_bzip2(MpwcStream *stream)
{
    Bzip2 *bz = (Bzip2 *)stream;
    mpwc_bzip2.decoder.close(bz->decoder);
    mpwc_buffer_clear(&bz->raw);
    mpwc_buffer_clear(&bz->aligned);
    mpwc_buffer_clear(&bz->text);
}

/* Takes over `below`, which starts at the piece's first byte. */
static MpwcStream *open_blocks(MpwcStream *below, const MpwcPiece *piece, size_t block_bytes,
                               MpwcBuffer *seams)
{
    Bzip2 *bz = g_new0(Bzip2, 1);
    bz->stream = (MpwcStream){.read = read_text, .close = close_bzip2, .below = below};
    bz->raw_bit = bz->bit = 8 * piece->begin;
    bz->end_bit = piece->end == piece->size ? NONE : 8 * piece->end;
    bz->searching = bz->sum_is_partial = piece->begin > 0;
    bz->at_header = piece->begin == 0;
    bz->seam.file = piece->file;
    bz->seams = seams;
    bz->decoder = mpwc_bzip2.decoder.open();
    bz->block_bytes = block_bytes;
    for (unsigned shift = 0; shift < 8; shift++) {
        bz->in_marker[(uint8_t)(BLOCK_MARKER >> (MARKER_BITS - 24 + shift))] = true;
        bz->in_marker[(uint8_t)(END_MARKER >> (MARKER_BITS - 24 + shift))] = true;
    }
    return &bz->stream;
}

static MpwcStream *decode_whole(MpwcStream *below, size_t block_bytes)
{
    return open_blocks(below, &(MpwcPiece){0}, block_bytes, NULL);
}

static MPWC_CHECKED bool open_piece(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                    MpwcBuffer *seams, MpwcSource *source, GError **error)
{
    MpwcStream *file = mpwc_file_open(piece, &config->file, error);
    source->stream =
        file != NULL ? open_blocks(file, piece, config->file.block_bytes, seams) : NULL;
    return file != NULL;
}

static MPWC_CHECKED bool check_seams(MpwcBuffer *seams, uint64_t *file, GError **error)
{
    return mpwc_seams_check(seams, file) ||
           mpwc_fail_damaged(mpwc_bzip2.name, "its blocks do not add up to the stream checksum",
                             error);
}

/* Each piece decodes one block more than it owns, to finish its last word. */
const MpwcDivider mpwc_bzip2_divider = {&mpwc_bzip2, .least_blocks = 8, .open = open_piece,
                                        .check = check_seams, .decode = decode_whole};
