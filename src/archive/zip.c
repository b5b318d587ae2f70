/* zip. The walk follows the central directory. libarchive unpacks and checks each member that is
 * read and is not for zip_inflate.h, and is shown it as the only one. A member's place is what
 * those before it take up. */
#include "archive/unpacker.h"
#include "archive/zip_inflate.h"
#include "codec/signature.h"
#include "stream/file.h"
#include "stream/foreign.h"

extern const MpwcContainer mpwc_zip;

typedef struct {
    MpwcWalkConfig config;
    MpwcZipDirectory directory;
    MpwcZipRecord record;
    uint64_t place; /* of the next member */
    MpwcBuffer tail;
    /* One of these, once the member is read. */
    MpwcUnpacker *unpacker;
    MpwcStream *inflated;
} Zip;

static bool is_zip(MpwcBytes head)
{
    static const MpwcSignature member = MPWC_SIGNATURE("PK\3\4"), empty = MPWC_SIGNATURE("PK\5\6"),
                               volume = MPWC_SIGNATURE("PK\7\x08");
    return mpwc_signature_matches(&member, head) || mpwc_signature_matches(&empty, head) ||
           mpwc_signature_matches(&volume, head);
}

static MPWC_CHECKED bool take_record(Zip *zip, GError **error)
{
    if (!mpwc_zip_directory_next(&zip->directory, &zip->record, error))
        return false;
    /* Members that share their data are how a small zip unpacks to petabytes. */
    const uint64_t room = zip->directory.begin - zip->place;
    if (room < MPWC_ZIP_HEADER_BYTES || zip->record.stored > room - MPWC_ZIP_HEADER_BYTES)
        return mpwc_fail_damaged(mpwc_zip.name, "its members overlap", error);
    zip->record.member.place = zip->place;
    zip->place += MPWC_ZIP_HEADER_BYTES + zip->record.stored;
    return true;
}

/* Office Open XML has the first; OpenDocument and EPUB have the second, and one of the others. */
static bool is_document(const char *name, bool *has_type, bool *has_index)
{
    *has_type |= g_str_equal(name, "mimetype");
    *has_index |=
        g_str_equal(name, "META-INF/manifest.xml") || g_str_equal(name, "META-INF/container.xml");
    return g_str_equal(name, "[Content_Types].xml") || (*has_type && *has_index);
}

/* Checks what only the whole directory shows, before any member is counted. */
static MPWC_CHECKED bool survey(Zip *zip, GError **error)
{
    MpwcZipDirectory *directory = &zip->directory;
    uint64_t records = 0;
    for (bool has_type = false, has_index = false; directory->next < directory->end; records++) {
        if (!take_record(zip, error))
            return false;
        if (is_document(zip->record.member.name, &has_type, &has_index))
            return mpwc_fail_foreign(MPWC_OFFICE_DOCUMENT, error);
    }
    if (records != directory->records && (uint16_t)records != directory->records)
        return mpwc_fail_damaged(mpwc_zip.name, "its central directory lacks members", error);
    /* What is before the origin must not be the start of another zip, whose members would be lost.
     */
    g_auto(MpwcBuffer) head = {0};
    if (!mpwc_file_read_at(directory->file, 0, MIN(directory->origin, 4), &head, error))
        return false;
    if (is_zip(mpwc_buffer_bytes(&head)))
        return mpwc_fail_damaged(mpwc_zip.name, "it is cut short, or joined to another", error);
    directory->next = directory->begin;
    zip->place = 0;
    return true;
}

static void close_member(Zip *zip)
{
    g_clear_pointer(&zip->unpacker, mpwc_unpacker_free);
    g_clear_pointer(&zip->inflated, mpwc_stream_free);
}

static void close_zip(void *walk)
{
    Zip *zip = walk;
    close_member(zip);
    mpwc_zip_directory_clear(&zip->directory);
    mpwc_buffer_clear(&zip->tail);
    g_free(zip);
}

static MPWC_CHECKED void *open_zip(const MpwcWalkConfig *config, GError **error)
{
    const MpwcPiece *piece = config->piece;
    Zip *zip = g_new(Zip, 1);
    *zip = (Zip){*config, .place = piece->begin};
    if (!mpwc_zip_directory_open(&zip->directory, config->stored, piece->size, error) ||
        (mpwc_piece_is_whole(piece) && !survey(zip, error))) {
        close_zip(zip);
        return NULL;
    }
    if (piece->begin > 0)
        zip->directory.next = piece->members.resume;
    return zip;
}

static MPWC_CHECKED MpwcWalk next_member(void *walk, MpwcMember *member, GError **error)
{
    Zip *zip = walk;
    const MpwcPiece *piece = zip->config.piece;
    close_member(zip);
    const bool last = zip->directory.next >= zip->directory.end;
    mpwc_file_pass_to(zip->config.stored,
                      last && piece->end == piece->size ? piece->size : zip->place);
    if (last || zip->place >= piece->end)
        return MPWC_WALK_END;
    if (!take_record(zip, error))
        return MPWC_WALK_FAILED;
    *member = zip->record.member;
    return MPWC_WALK_MEMBER;
}

static int prepare(const MpwcLibarchive *library, struct archive *archive)
{
    const int status = library->read_support_format_zip_seekable(archive);
    return status != ARCHIVE_OK ? status : library->read_set_options(archive, "!mac-ext");
}

static MPWC_CHECKED bool open_member(Zip *zip, GError **error)
{
    const MpwcZipDirectory *directory = &zip->directory;
    /* Sizes that were turned to zeros would pass for an empty member, which nothing checks. */
    if (zip->record.member.size == 0 && zip->record.crc != 0)
        return mpwc_fail_damaged(mpwc_zip.name, "an empty member has a checksum", error);
    if (!mpwc_zip_inflate(directory, &zip->record, &zip->config, &zip->inflated, error))
        return false;
    if (zip->inflated != NULL)
        return true;
    mpwc_zip_directory_single(directory, &zip->record, &zip->tail);
    zip->unpacker = mpwc_unpacker_open(
        &(MpwcUnpackerConfig){&mpwc_zip, prepare, zip->config.stored, zip->config.block_bytes,
                              .origin = directory->origin,
                              .size = directory->begin - directory->origin,
                              .tail = mpwc_buffer_bytes(&zip->tail)},
        error);
    if (zip->unpacker == NULL)
        return false;
    MpwcMember local;
    const MpwcWalk step = mpwc_unpacker_next(zip->unpacker, &local, error);
    if (step == MPWC_WALK_FAILED)
        return false;
    return (step == MPWC_WALK_MEMBER && local.kind != MPWC_MEMBER_ENCRYPTED &&
            local.size == zip->record.member.size) ||
           mpwc_fail_damaged(mpwc_zip.name, "a header contradicts the central directory", error);
}

static MPWC_CHECKED bool read_member(void *walk, MpwcBytes *block, GError **error)
{
    Zip *zip = walk;
    if (zip->unpacker == NULL && zip->inflated == NULL && !open_member(zip, error))
        return false;
    if (zip->inflated != NULL)
        return mpwc_stream_next(zip->inflated, block, error);
    const uint64_t before = mpwc_unpacker_position(zip->unpacker);
    const bool read = mpwc_unpacker_read(zip->unpacker, block, error);
    const MpwcFileProgress progress = mpwc_file_progress(zip->config.stored);
    mpwc_file_pass_to(zip->config.stored,
                      MIN(zip->place, progress.begin + progress.bytes +
                                          mpwc_unpacker_position(zip->unpacker) - before));
    return read;
}

const MpwcContainer mpwc_zip = {
    .name = "zip",
    .suffixes = (const char *const[]){".zip", NULL},
    .matches = is_zip,
    .seeks = true,
    .divisible = true,
    .cost = 8,
    .open = open_zip,
    .next = next_member,
    .read = read_member,
    .close = close_zip,
};
