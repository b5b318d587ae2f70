#include "archive/zip_inflate.h"

#include "stream/decode.h"
#include "stream/file.h"

/* A member's data, as it is in the file. */
typedef struct {
    MpwcStream stream;
    MpwcStream *file;
    uint64_t at, left;
    MpwcBuffer block;
} Stored;

static MPWC_CHECKED bool read_stored(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Stored *stored = (Stored *)stream;
    const size_t size = MIN(stored->left, MPWC_BLOCK_BYTES);
    if (size == 0)
        return true;
    stored->block.size = 0;
    if (!mpwc_file_read_at(stored->file, stored->at, size, &stored->block, error))
        return false;
    mpwc_file_pass(stored->file, size);
    stored->at += size;
    stored->left -= size;
    *block = mpwc_buffer_bytes(&stored->block);
    return true;
}

static void close_stored(MpwcStream *stream)
{
    mpwc_buffer_clear(&((Stored *)stream)->block);
}

/* The unpacked bytes, as far as they agree with the member's record. */
typedef struct {
    MpwcStream stream;
    uint64_t left;
    uint32_t stated_crc, crc;
} Checked;

static MPWC_CHECKED bool read_checked(MpwcStream *stream, MpwcBytes *block, GError **error)
{
    Checked *checked = (Checked *)stream;
    MpwcBytes next;
    if (!mpwc_stream_next(stream->below, &next, error))
        return false;
    *block = (MpwcBytes){next.data, MIN(next.size, checked->left)};
    checked->left -= block->size;
    checked->crc = mpwc_zip_deflate.decoder.checksum(checked->crc, *block);
    if (next.size > block->size || (next.size == 0 && checked->left > 0))
        return mpwc_fail_damaged(mpwc_zip_deflate.name, "a member is not of its stated size",
                                 error);
    return checked->left > 0 || checked->crc == checked->stated_crc ||
           mpwc_fail_damaged(mpwc_zip_deflate.name, "wrong checksum", error);
}

static void close_checked(G_GNUC_UNUSED MpwcStream *stream)
{
}

bool mpwc_zip_inflate(const MpwcZipDirectory *directory, const MpwcZipRecord *record,
                      const MpwcWalkConfig *config, MpwcStream **member, GError **error)
{
    uint64_t at = 0;
    if (mpwc_zip_deflate.decoder.open != NULL &&
        !mpwc_zip_find_deflated(directory, record, &at, error))
        return false;
    if (at == 0)
        return true;
    Stored *stored = g_new(Stored, 1);
    *stored =
        (Stored){{.read = read_stored, .close = close_stored}, config->stored, at, record->stored};
    /* To free a whole block for each small member would have malloc() shrink the heap each time. */
    const size_t block_bytes = MIN(record->member.size, config->block_bytes - 1) + 1;
    MpwcStream *decoder = mpwc_decode_open(&stored->stream, &mpwc_zip_deflate, block_bytes);
    Checked *checked = g_new(Checked, 1);
    *checked = (Checked){{.read = read_checked, .close = close_checked, .below = decoder},
                         record->member.size,
                         record->crc};
    *member = &checked->stream;
    return true;
}
