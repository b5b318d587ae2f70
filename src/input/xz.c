/* xz, a block at a time. `xz -T` and pixz write many blocks, and an index at the end says where
 * they are. Each block is checked against its checksum and against the index. */
#include "input/divider.h"

#ifdef HAVE_LZMA
#include <lzma.h>
#endif

/* Reading the index came with liblzma 5.4. */
#if defined(HAVE_LZMA) && LZMA_VERSION >= 50040002

/* Room for about ten million blocks. */
#define INDEX_BYTES (160 * MPWC_MIB)
/* A stream's header, its footer or a short index, and the least that is decoded past a piece. */
#define SMALL_BYTES (16 * MPWC_KIB)

typedef struct {
    MpwcStream stream;
    lzma_index *index;
    lzma_index_iter at; /* the block that is being decoded, or is next */
    bool has_block, in_block;
    uint64_t end;      /* of the blocks that the piece owns */
    uint64_t position; /* in the file, of `in` */
    MpwcBytes in;
    lzma_stream decoder;
    lzma_block block;
    size_t block_bytes;
    MpwcBuffer out;
} Xz;

static void free_index(lzma_index *index)
{
    lzma_index_end(index, NULL);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lzma_index, free_index)

/* Sets *index to NULL if the file has no sound one. */
static MPWC_CHECKED bool read_index(const MpwcPiece *piece, lzma_index **index, GError **error)
{
    lzma_stream decoder = LZMA_STREAM_INIT;
    g_autoptr(MpwcStream) file = NULL;
    bool read = true;
    *index = NULL;
    lzma_ret status = lzma_file_info_decoder(&decoder, index, INDEX_BYTES, piece->size);
    while (read && (status == LZMA_OK || status == LZMA_SEEK_NEEDED)) {
        if (file == NULL || status == LZMA_SEEK_NEEDED) {
            MpwcPiece rest =
                mpwc_piece_range(piece, file != NULL ? decoder.seek_pos : 0, piece->size);
            mpwc_stream_free(file);
            file = mpwc_file_open(&rest, &(MpwcFileConfig){MPWC_IO_PEEK, SMALL_BYTES}, error);
        }
        MpwcBytes in = {0};
        read = file != NULL && mpwc_stream_next(file, &in, error);
        decoder.next_in = in.data;
        decoder.avail_in = in.size;
        status = in.size > 0 ? lzma_code(&decoder, LZMA_RUN) : LZMA_DATA_ERROR;
    }
    lzma_end(&decoder);
    return read;
}

static MPWC_CHECKED bool can_divide(const MpwcPiece *piece, bool *divides, GError **error)
{
    g_autoptr(lzma_index) index = NULL;
    bool read = read_index(piece, &index, error);
    *divides = index != NULL && lzma_index_block_count(index) > 1;
    return read;
}

/* Makes sure of some input, unless the file has ended. */
static MPWC_CHECKED bool fetch(Xz *xz, GError **error)
{
    return xz->in.size > 0 || mpwc_stream_next(xz->stream.below, &xz->in, error);
}

static void consume(Xz *xz, size_t size)
{
    xz->in = mpwc_bytes_after(xz->in, size);
    xz->position += size;
}

/* Moves on to `position`, and copies what it passes unless `to` is NULL. */
static MPWC_CHECKED bool read_up_to(Xz *xz, uint64_t position, uint8_t *to, GError **error)
{
    for (const uint64_t start = xz->position; xz->position < position;) {
        if (!fetch(xz, error))
            return false;
        size_t size = MIN(xz->in.size, position - xz->position);
        if (size == 0)
            return mpwc_fail_damaged(mpwc_xz.name, NULL, error);
        if (to != NULL)
            memcpy(to + (xz->position - start), xz->in.data, size);
        consume(xz, size);
    }
    return true;
}

static lzma_ret start_decoder(Xz *xz, const uint8_t *header)
{
    lzma_filter filters[LZMA_FILTERS_MAX + 1];
    lzma_block *block = &xz->block;
    block->filters = filters;
    if (lzma_block_header_decode(block, NULL, header) != LZMA_OK)
        return LZMA_DATA_ERROR;
    const lzma_vli size = xz->at.block.uncompressed_size;
    bool agrees =
        (block->uncompressed_size == LZMA_VLI_UNKNOWN || block->uncompressed_size == size) &&
        lzma_block_compressed_size(block, xz->at.block.unpadded_size) == LZMA_OK;
    block->uncompressed_size = size;
    const lzma_ret status = agrees ? lzma_block_decoder(&xz->decoder, block) : LZMA_DATA_ERROR;
    lzma_filters_free(filters, NULL);
    block->filters = NULL;
    return status;
}

static MPWC_CHECKED bool begin_block(Xz *xz, GError **error)
{
    const uint64_t start = xz->at.block.compressed_file_offset;
    uint8_t header[LZMA_BLOCK_HEADER_SIZE_MAX] = {0};
    if (!read_up_to(xz, start, NULL, error) || !read_up_to(xz, start + 1, header, error))
        return false;
    xz->block = (lzma_block){.version = 1,
                             .header_size = lzma_block_header_size_decode(header[0]),
                             .check = xz->at.stream.flags->check};
    if (!read_up_to(xz, start + xz->block.header_size, header + 1, error))
        return false;
    xz->stream.beyond = start >= xz->end;
    const lzma_ret status = start_decoder(xz, header);
    if (status == LZMA_MEM_ERROR)
        return mpwc_fail_no_memory(mpwc_xz.name, error);
    xz->in_block = status == LZMA_OK;
    return xz->in_block || mpwc_fail_damaged(mpwc_xz.name, "bad block header", error);
}

static MPWC_CHECKED bool decode_some(Xz *xz, MpwcBytes *text, GError **error)
{
    if (!fetch(xz, error))
        return false;
    lzma_stream *decoder = &xz->decoder;
    const size_t room = xz->stream.beyond ? MIN(xz->block_bytes, SMALL_BYTES) : xz->block_bytes;
    decoder->next_in = xz->in.data;
    decoder->avail_in = xz->in.size;
    text->data = decoder->next_out = mpwc_buffer_reserve(&xz->out, room);
    decoder->avail_out = room;
    lzma_ret status = lzma_code(decoder, LZMA_RUN);
    consume(xz, xz->in.size - decoder->avail_in);
    text->size = room - decoder->avail_out;
    if (status == LZMA_STREAM_END) {
        xz->in_block = false;
        xz->has_block = !lzma_index_iter_next(&xz->at, LZMA_INDEX_ITER_BLOCK);
    }
    return status == LZMA_OK || status == LZMA_STREAM_END ||
           mpwc_fail_damaged(mpwc_xz.name, "bad compressed data or checksum", error);
}

static MPWC_CHECKED bool read_text(MpwcStream *stream, MpwcBytes *text, GError **error)
{
    Xz *xz = (Xz *)stream;
    while (xz->has_block && text->size == 0) {
        if ((!xz->in_block && !begin_block(xz, error)) || !decode_some(xz, text, error))
            return false;
    }
    /* The last block's owner also answers for the index. */
    return text->size > 0 || read_up_to(xz, xz->end, NULL, error);
}

static void close_xz(MpwcStream *stream)
{
    Xz *xz = (Xz *)stream;
    lzma_end(&xz->decoder);
    free_index(xz->index);
    mpwc_buffer_clear(&xz->out);
}

/* Moves to the first block that starts at `from` or later, and returns where; or else `size`. */
static uint64_t find_block(lzma_index_iter *at, const lzma_index *index, uint64_t from,
                           uint64_t size)
{
    lzma_index_iter_init(at, index);
    while (!lzma_index_iter_next(at, LZMA_INDEX_ITER_BLOCK)) {
        if (at->block.compressed_file_offset >= from)
            return at->block.compressed_file_offset;
    }
    return size;
}

static MPWC_CHECKED bool open_piece(const MpwcPiece *piece, const MpwcSourceConfig *config,
                                    G_GNUC_UNUSED MpwcBuffer *seams, MpwcSource *source,
                                    GError **error)
{
    g_autoptr(lzma_index) index = NULL;
    if (!read_index(piece, &index, error))
        return false;
    if (index == NULL)
        return mpwc_fail_damaged(mpwc_xz.name, "bad index", error);
    lzma_index_iter at;
    uint64_t end = find_block(&at, index, piece->end, piece->size);
    uint64_t first = find_block(&at, index, piece->begin, piece->size);
    MpwcPiece blocks = mpwc_piece_range(piece, piece->begin > 0 ? first : 0, end);
    if (blocks.begin == blocks.end)
        return true;
    MpwcStream *file = mpwc_file_open(&blocks, &config->file, error);
    if (file == NULL)
        return false;
    Xz *xz = g_new(Xz, 1);
    *xz = (Xz){{.read = read_text, .close = close_xz, .below = file},
               g_steal_pointer(&index),
               at,
               .has_block = first < piece->size,
               .end = end,
               .position = blocks.begin,
               .decoder = LZMA_STREAM_INIT,
               .block_bytes = config->file.block_bytes};
    source->stream = &xz->stream;
    return true;
}

const MpwcDivider mpwc_xz_divider = {&mpwc_xz, .least_blocks = 1, .can_divide = can_divide,
                                     .open = open_piece};
#else
const MpwcDivider mpwc_xz_divider = {0};
#endif
