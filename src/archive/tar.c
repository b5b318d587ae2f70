/* tar. A member's place is that of its first header, and libarchive can start at any. */
#include "archive/unpacker.h"
#include "codec/signature.h"

#define HEADER_BYTES   ((size_t)512)
#define END_BYTES      (2 * HEADER_BYTES)
#define CHECKSUM_AT    148
#define CHECKSUM_BYTES 8

/* Zeros fill the last record, of 10 KiB as a rule and a few MiB on tapes and parallel file systems.
 * More are what a download leaves that reserved its file's room, and was cut short. */
#define PADDING_MOST (END_BYTES + 16 * MPWC_MIB)

extern const MpwcContainer mpwc_tar;

typedef struct {
    MpwcWalkConfig config;
    MpwcUnpacker *unpacker;
} Tar;

/* Before POSIX, that was all that marked a header. Text has no NUL to end the digits. */
static bool has_checksum(MpwcBytes head)
{
    if (head.size < HEADER_BYTES || memchr(head.data + CHECKSUM_AT, 0, CHECKSUM_BYTES) == NULL)
        return false;
    uint64_t sum = 0;
    for (size_t i = 0; i < HEADER_BYTES; i++)
        sum += i - CHECKSUM_AT < CHECKSUM_BYTES ? ' ' : head.data[i];
    return sum == g_ascii_strtoull((const char *)head.data + CHECKSUM_AT, NULL, 8);
}

static bool is_tar(MpwcBytes head)
{
    static const MpwcSignature posix = MPWC_SIGNATURE_AT(257, "ustar\0"),
                               gnu = MPWC_SIGNATURE_AT(257, "ustar  \0");
    return mpwc_signature_matches(&posix, head) || mpwc_signature_matches(&gnu, head) ||
           has_checksum(head);
}

/* `cat a.tar b.tar` has end blocks in its middle. */
static int prepare(const MpwcLibarchive *library, struct archive *archive)
{
    const int status = library->read_support_format_tar(archive);
    return status != ARCHIVE_OK
               ? status
               : library->read_set_options(archive, "read_concatenated_archives,!mac-ext");
}

static MPWC_CHECKED void *open_tar(const MpwcWalkConfig *config, GError **error)
{
    MpwcUnpacker *unpacker = mpwc_unpacker_open(
        &(MpwcUnpackerConfig){&mpwc_tar, prepare, config->stored, config->block_bytes,
                              .has_holes = true, .size = config->skims ? config->piece->size : 0,
                              .untyped = MPWC_MEMBER_CONTINUED},
        error);
    return unpacker != NULL ? g_memdup2(&(Tar){*config, unpacker}, sizeof(Tar)) : NULL;
}

/* libarchive takes any end between two members for the end of the archive. */
static MPWC_CHECKED bool check_end(const Tar *tar, uint64_t last_member_end, GError **error)
{
    const uint64_t padding = mpwc_unpacker_position(tar->unpacker) - last_member_end;
    if (MIN(padding, mpwc_unpacker_last_zeros(tar->unpacker)) < END_BYTES)
        return mpwc_fail_damaged(mpwc_tar.name, NULL, error);
    return padding <= PADDING_MOST ||
           mpwc_fail_damaged(mpwc_tar.name,
                             "it ends in over 16 MiB of zeros, as an unfinished download does",
                             error);
}

static MPWC_CHECKED MpwcWalk next_member(void *walk, MpwcMember *member, GError **error)
{
    const Tar *tar = walk;
    const MpwcPiece *piece = tar->config.piece;
    MpwcWalk step =
        (tar->config.skims ? mpwc_unpacker_skip : mpwc_unpacker_pass)(tar->unpacker, error);
    if (step != MPWC_WALK_END)
        return step;
    const uint64_t start = mpwc_unpacker_position(tar->unpacker), place = piece->begin + start;
    if (piece->end < piece->size && place >= piece->end) {
        if (place == piece->end)
            return MPWC_WALK_END;
        mpwc_fail(error, MPWC_ERROR_FAILED, "it changed while it was being counted");
        return MPWC_WALK_FAILED;
    }
    step = mpwc_unpacker_next(tar->unpacker, member, error);
    member->place = place;
    if (step == MPWC_WALK_END && !tar->config.skims && !check_end(tar, start, error))
        return MPWC_WALK_FAILED;
    return step;
}

static MPWC_CHECKED bool read_member(void *walk, MpwcBytes *block, GError **error)
{
    return mpwc_unpacker_read(((Tar *)walk)->unpacker, block, error);
}

static void close_tar(void *walk)
{
    mpwc_unpacker_free(((Tar *)walk)->unpacker);
    g_free(walk);
}

const MpwcContainer mpwc_tar = {
    .name = "tar",
    .suffixes = (const char *const[]){".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst", NULL},
    .matches = is_tar,
    .divisible = true,
    .cost = 1,
    .open = open_tar,
    .next = next_member,
    .read = read_member,
    .close = close_tar,
};
