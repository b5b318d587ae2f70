#include "archive/zip_inflate.h"

#include "stream/decode.h"
#include "stream/file.h"

/* Deflated, with no name or time (RFC 1952). */
static const uint8_t gzip_header[10] = {0x1F, 0x8B, MPWC_ZIP_DEFLATED};

/* A member's data, between the header and the trailer that make it a gzip file. */
typedef struct {
    MpwcStream stream;
    MpwcStream *file;
    uint64_t at, left; /* of the data in the file */
    uint32_t trailer[2];
    MpwcBuffer block;
    MpwcCodec codec; /* gzip's, under the name that messages need */
} Wrapped;

static MPWC_CHECKED bool read_wrapped(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Wrapped *wrapped = (Wrapped *)stream;
    const size_t size = MIN(wrapped->left, MPWC_BLOCK_BYTES);
    if (size == 0)
        return true;
    if (!mpwc_file_read_at(wrapped->file, wrapped->at, size, &wrapped->block, error))
        return false;
    mpwc_file_pass(wrapped->file, size);
    wrapped->at += size;
    wrapped->left -= size;
    if (wrapped->left == 0)
        mpwc_buffer_append(&wrapped->block, wrapped->trailer, sizeof wrapped->trailer);
    *block = mpwc_buffer_bytes(&wrapped->block);
    wrapped->block.size = 0;
    return true;
}

static void close_wrapped(MpwcStream *stream)
{
    mpwc_buffer_clear(&((Wrapped *)stream)->block);
}

bool mpwc_zip_inflate(const MpwcZipDirectory *directory, const MpwcZipRecord *record,
                      const MpwcWalkConfig *config, MpwcStream **member, GError **error)
{
    uint64_t at = 0;
    if (mpwc_gzip.decoder.open != NULL && !mpwc_zip_find_deflated(directory, record, &at, error))
        return false;
    if (at == 0)
        return true;
    Wrapped *wrapped = g_new(Wrapped, 1);
    *wrapped = (Wrapped){{.read = read_wrapped, .close = close_wrapped},
                         config->stored,
                         at,
                         record->stored,
                         {GUINT32_TO_LE(record->crc), GUINT32_TO_LE((uint32_t)record->member.size)},
                         .codec = {"zip", .decoder = mpwc_gzip.decoder}};
    mpwc_buffer_append(&wrapped->block, gzip_header, sizeof gzip_header);
    /* To free a whole block for each small member would have malloc() shrink the heap each time. */
    const size_t block_bytes = MIN(record->member.size, config->block_bytes - 1) + 1;
    *member = mpwc_decode_open(&wrapped->stream, &wrapped->codec, block_bytes);
    return true;
}
