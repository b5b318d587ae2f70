/* 7z. Its members are mostly compressed together, so it is one stream. */
#include "archive/unpacker.h"
#include "codec/signature.h"
#include "stream/file.h"

/* The start header ends with where the index lies after it, the index's size, and a checksum. */
#define START_BYTES 32
#define INDEX_AT    12

extern const MpwcContainer mpwc_seven_zip;

typedef struct {
    MpwcWalkConfig config;
    MpwcUnpacker *unpacker;
} SevenZip;

static bool is_seven_zip(MpwcBytes head)
{
    static const MpwcSignature signature = MPWC_SIGNATURE("7z\xBC\xAF\x27\x1C");
    return mpwc_signature_matches(&signature, head);
}

static int prepare(const MpwcLibarchive *library, struct archive *archive)
{
    return library->read_support_format_7zip(archive);
}

/* libarchive does not look past the index, so the members of a second archive would be lost. */
static MPWC_CHECKED bool check_alone(const MpwcWalkConfig *config, GError **error)
{
    const uint64_t size = config->piece->size;
    g_auto(MpwcBuffer) read = {0};
    uint64_t index[2];
    if (size < START_BYTES)
        return mpwc_fail_damaged(mpwc_seven_zip.name, NULL, error);
    if (!mpwc_file_read_at(config->stored, INDEX_AT, sizeof index, &read, error))
        return false;
    memcpy(index, read.data, sizeof index);
    const uint64_t end = START_BYTES + GUINT64_FROM_LE(index[0]) + GUINT64_FROM_LE(index[1]);
    if (end < START_BYTES || end >= size)
        return true;
    read.size = 0;
    return mpwc_file_read_at(config->stored, end, MIN(size - end, START_BYTES), &read, error) &&
           (!is_seven_zip(mpwc_buffer_bytes(&read)) ||
            mpwc_fail_damaged(mpwc_seven_zip.name, "it is joined to another", error));
}

static MPWC_CHECKED void *open_seven_zip(const MpwcWalkConfig *config, GError **error)
{
    if (!check_alone(config, error))
        return NULL;
    MpwcUnpacker *unpacker =
        mpwc_unpacker_open(&(MpwcUnpackerConfig){&mpwc_seven_zip, prepare, config->stored,
                                                 config->block_bytes, .size = config->piece->size},
                           error);
    return unpacker != NULL ? g_memdup2(&(SevenZip){*config, unpacker}, sizeof(SevenZip)) : NULL;
}

static MPWC_CHECKED MpwcWalk next_member(void *walk, MpwcMember *member, GError **error)
{
    const SevenZip *archive = walk;
    MpwcWalk step = mpwc_unpacker_pass(archive->unpacker, error);
    if (step != MPWC_WALK_END)
        return step;
    step = mpwc_unpacker_next(archive->unpacker, member, error);
    if (step == MPWC_WALK_END)
        mpwc_file_pass(archive->config.stored, UINT64_MAX);
    return step;
}

static MPWC_CHECKED bool read_member(void *walk, MpwcBytes *block, GError **error)
{
    const SevenZip *archive = walk;
    const bool read = mpwc_unpacker_read(archive->unpacker, block, error);
    /* Until some data has been read, libarchive stands at the index, which is last. */
    if (block->size > 0)
        mpwc_file_pass_to(archive->config.stored, mpwc_unpacker_position(archive->unpacker));
    return read;
}

static void close_seven_zip(void *walk)
{
    mpwc_unpacker_free(((SevenZip *)walk)->unpacker);
    g_free(walk);
}

const MpwcContainer mpwc_seven_zip = {
    .name = "7z",
    .suffixes = (const char *const[]){".7z", NULL},
    .matches = is_seven_zip,
    .seeks = true,
    .cost = 24,
    .open = open_seven_zip,
    .next = next_member,
    .read = read_member,
    .close = close_seven_zip,
};
