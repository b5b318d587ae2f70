#include "archive/unpacker.h"

#include "base/fatal.h"
#include "stream/file.h"

#include <errno.h>

/* After a seek only a header may be wanted, so reads start small and grow. */
#define FIRST_READ_BYTES (4 * MPWC_KIB)
#define READ_GROWTH      4

#define ZEROS_COUNTED (4 * MPWC_KIB)

struct MpwcUnpacker {
    MpwcUnpackerConfig config;
    const MpwcLibarchive *library;
    struct archive *archive;
    GError *failure; /* after which nothing more can be read */
    bool starved;    /* an allocation failed in the last fetch, which libarchive may not say */

    MpwcBytes input; /* what libarchive was given last */
    MpwcBuffer read;
    uint64_t position;
    size_t read_bytes, last_zeros;

    bool has_data;  /* libarchive has more of the member */
    MpwcBytes data; /* fetched and not yet given */
    uint64_t data_offset, given, size;
    MpwcBuffer copy;
    size_t passed; /* since the last MPWC_WALK_BUSY */
};

static la_ssize_t read_in_order(G_GNUC_UNUSED struct archive *archive, void *self,
                                const void **data)
{
    MpwcUnpacker *unpacker = self;
    MpwcBytes *input = &unpacker->input;
    if (unpacker->failure != NULL ||
        !mpwc_stream_next(unpacker->config.stored, input, &unpacker->failure))
        return ARCHIVE_FATAL;
    size_t zeros = 0;
    while (zeros < MIN(input->size, ZEROS_COUNTED) && input->data[input->size - 1 - zeros] == 0)
        zeros++;
    unpacker->last_zeros = zeros + (zeros == input->size ? unpacker->last_zeros : 0);
    *data = input->data;
    return (la_ssize_t)input->size;
}

static la_ssize_t read_at_will(G_GNUC_UNUSED struct archive *archive, void *self, const void **data)
{
    MpwcUnpacker *unpacker = self;
    const MpwcUnpackerConfig *config = &unpacker->config;
    if (unpacker->position == config->size + config->tail.size) {
        unpacker->input.size = 0;
    } else if (unpacker->position >= config->size) {
        unpacker->input = mpwc_bytes_after(config->tail, unpacker->position - config->size);
    } else {
        const size_t size = MIN(unpacker->read_bytes, config->size - unpacker->position);
        unpacker->read.size = 0;
        if (unpacker->failure != NULL ||
            !mpwc_file_read_at(config->stored, config->origin + unpacker->position, size,
                               &unpacker->read, &unpacker->failure))
            return ARCHIVE_FATAL;
        unpacker->input = mpwc_buffer_bytes(&unpacker->read);
        unpacker->read_bytes = MIN(unpacker->read_bytes * READ_GROWTH, MPWC_BLOCK_BYTES);
    }
    unpacker->position += unpacker->input.size;
    *data = unpacker->input.data;
    return (la_ssize_t)unpacker->input.size;
}

static la_int64_t seek(G_GNUC_UNUSED struct archive *archive, void *self, la_int64_t offset,
                       int whence)
{
    MpwcUnpacker *unpacker = self;
    const uint64_t end = unpacker->config.size + unpacker->config.tail.size;
    const uint64_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? unpacker->position : end;
    if (from + (uint64_t)offset > end)
        return ARCHIVE_FATAL;
    unpacker->position = from + (uint64_t)offset;
    unpacker->read_bytes = FIRST_READ_BYTES;
    return (la_int64_t)unpacker->position;
}

/* If it cannot be skipped, libarchive reads on and finds the input truncated. */
static la_int64_t skip(struct archive *archive, void *self, la_int64_t bytes)
{
    return seek(archive, self, bytes, SEEK_CUR) < 0 ? 0 : bytes;
}

static bool has_said(const MpwcUnpacker *unpacker, const char *words)
{
    const char *said = unpacker->library->error_string(unpacker->archive);
    return said != NULL && strstr(said, words) != NULL;
}

/* libarchive's error numbers do not tell these cases apart. */
static bool fail_as_said(const MpwcUnpacker *unpacker, GError **error)
{
    const char *said = unpacker->library->error_string(unpacker->archive);
    g_autofree char *why = g_strchomp(g_strdup(said != NULL ? said : "it cannot be decoded"));
    if (unpacker->starved || has_said(unpacker, "memory") || has_said(unpacker, "allocate"))
        return mpwc_fail_no_memory(unpacker->config.container->name, error);
    if (has_said(unpacker, "ncrypted"))
        return mpwc_fail(error, MPWC_ERROR_INPUT, "it is encrypted; unpack it first");
    if (has_said(unpacker, "nsupported") || has_said(unpacker, "not supported") ||
        has_said(unpacker, "Unknown codec"))
        return mpwc_fail(error, MPWC_ERROR_INPUT, "libarchive cannot read it (%s); unpack it first",
                         why);
    const bool stops = has_said(unpacker, "runcated") || has_said(unpacker, "Unrecognized archive");
    return mpwc_fail_damaged(unpacker->config.container->name, stops ? NULL : why, error);
}

static MpwcWalk fail_for_good(MpwcUnpacker *unpacker, GError **error)
{
    if (unpacker->failure == NULL)
        fail_as_said(unpacker, &unpacker->failure);
    g_propagate_error(error, g_error_copy(unpacker->failure));
    return MPWC_WALK_FAILED;
}

void mpwc_unpacker_free(MpwcUnpacker *unpacker)
{
    unpacker->library->read_free(unpacker->archive);
    g_clear_error(&unpacker->failure);
    mpwc_buffer_clear(&unpacker->read);
    mpwc_buffer_clear(&unpacker->copy);
    g_free(unpacker);
}

MpwcUnpacker *mpwc_unpacker_open(const MpwcUnpackerConfig *config, GError **error)
{
    const MpwcLibarchive *library = mpwc_libarchive(error);
    if (library == NULL)
        return NULL;
    struct archive *archive = library->read_new();
    if (archive == NULL)
        mpwc_out_of_memory();
    MpwcUnpacker *unpacker = g_new(MpwcUnpacker, 1);
    *unpacker = (MpwcUnpacker){*config, library, archive, .read_bytes = FIRST_READ_BYTES};
    const bool seeks = config->size > 0;
    if (config->prepare(library, archive) == ARCHIVE_OK &&
        (!seeks || library->read_set_seek_callback(archive, seek) == ARCHIVE_OK) &&
        library->read_open2(archive, unpacker, NULL, seeks ? read_at_will : read_in_order,
                            seeks ? skip : NULL, NULL) == ARCHIVE_OK)
        return unpacker;
    fail_for_good(unpacker, error);
    mpwc_unpacker_free(unpacker);
    return NULL;
}

/* Returns libarchive's status. A warning is of a bad checksum, and comes with the last data. */
static int fetch(MpwcUnpacker *unpacker)
{
    const void *data = NULL;
    size_t size = 0;
    la_int64_t offset = 0;
    errno = 0;
    const int status = unpacker->library->read_data_block(unpacker->archive, &data, &size, &offset);
    unpacker->starved = status < ARCHIVE_WARN && errno == ENOMEM;
    const bool gave = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    unpacker->has_data = status == ARCHIVE_OK;
    unpacker->data = (MpwcBytes){data, gave && data != NULL ? size : 0};
    unpacker->data_offset = !unpacker->config.has_holes ? unpacker->given
                            : status == ARCHIVE_EOF     ? unpacker->size
                                                        : (uint64_t)offset;
    return status;
}

MpwcWalk mpwc_unpacker_pass(MpwcUnpacker *unpacker, GError **error)
{
    while (unpacker->has_data && unpacker->passed < unpacker->config.block_bytes) {
        if (fetch(unpacker) < ARCHIVE_WARN)
            return fail_for_good(unpacker, error);
        unpacker->passed += unpacker->data.size;
    }
    if (!unpacker->has_data)
        return unpacker->failure == NULL ? MPWC_WALK_END : fail_for_good(unpacker, error);
    unpacker->passed = 0;
    return MPWC_WALK_BUSY;
}

MpwcWalk mpwc_unpacker_skip(MpwcUnpacker *unpacker, GError **error)
{
    if (unpacker->has_data && unpacker->library->read_data_skip(unpacker->archive) != ARCHIVE_OK)
        return fail_for_good(unpacker, error);
    unpacker->has_data = false;
    return MPWC_WALK_END;
}

static MpwcMemberKind kind_of(const MpwcUnpacker *unpacker, struct archive_entry *entry)
{
    const MpwcLibarchive *library = unpacker->library;
    const mode_t type = library->entry_filetype(entry);
    if (type == AE_IFDIR)
        return MPWC_MEMBER_DIRECTORY;
    /* What 7z packs from a pipe has the pipe's type. */
    const bool was_piped = type == AE_IFIFO && library->entry_size(entry) > 0;
    if ((type != AE_IFREG && type != 0 && !was_piped) || library->entry_hardlink(entry) != NULL)
        return MPWC_MEMBER_LINK;
    if (library->entry_is_encrypted(entry))
        return MPWC_MEMBER_ENCRYPTED;
    return type == 0 ? unpacker->config.untyped : MPWC_MEMBER_FILE;
}

MpwcWalk mpwc_unpacker_next(MpwcUnpacker *unpacker, MpwcMember *member, GError **error)
{
    const MpwcLibarchive *library = unpacker->library;
    struct archive_entry *entry = NULL;
    locale_t earlier = uselocale(library->utf8);
    const int status = library->read_next_header(unpacker->archive, &entry);
    /* A name that cannot be converted is kept as it was stored. */
    const bool found =
        status == ARCHIVE_OK || (status == ARCHIVE_WARN && has_said(unpacker, "be converted"));
    if (found) {
        const char *name = library->entry_pathname(entry);
        *member = (MpwcMember){name != NULL ? name : "", kind_of(unpacker, entry),
                               (uint64_t)library->entry_size(entry)};
        unpacker->size = member->size;
        unpacker->has_data = member->kind != MPWC_MEMBER_ENCRYPTED;
        unpacker->given = unpacker->data_offset = unpacker->data.size = 0;
    }
    uselocale(earlier);
    if (unpacker->failure != NULL || (!found && status != ARCHIVE_EOF))
        return fail_for_good(unpacker, error);
    return found ? MPWC_WALK_MEMBER : MPWC_WALK_END;
}

/* libarchive's own buffers are not padded. */
static MpwcBytes take_data(MpwcUnpacker *unpacker, size_t most)
{
    const MpwcBytes data = {unpacker->data.data, MIN(unpacker->data.size, most)};
    unpacker->data = mpwc_bytes_after(unpacker->data, data.size);
    unpacker->data_offset += data.size;
    if ((uintptr_t)data.data - (uintptr_t)unpacker->input.data < unpacker->input.size)
        return data;
    unpacker->copy.size = 0;
    mpwc_buffer_append(&unpacker->copy, data.data, data.size);
    return mpwc_buffer_bytes(&unpacker->copy);
}

static MpwcBytes take_hole(MpwcUnpacker *unpacker)
{
    const size_t size = MIN(unpacker->data_offset - unpacker->given, unpacker->config.block_bytes);
    unpacker->copy.size = 0;
    return (MpwcBytes){memset(mpwc_buffer_reserve(&unpacker->copy, size), 0, size), size};
}

bool mpwc_unpacker_read(MpwcUnpacker *unpacker, MpwcBytes *block, GError **error)
{
    int status = ARCHIVE_OK;
    while (unpacker->data.size == 0 && unpacker->has_data)
        status = fetch(unpacker);
    if (status < ARCHIVE_WARN)
        return fail_for_good(unpacker, error) != MPWC_WALK_FAILED;
    const uint64_t end = unpacker->data_offset + unpacker->data.size;
    if (unpacker->data_offset < unpacker->given || end > unpacker->size ||
        (status == ARCHIVE_EOF && end < unpacker->size))
        return mpwc_fail_damaged(unpacker->config.container->name,
                                 "a member is not of its stated size", error);
    if (unpacker->data_offset > unpacker->given)
        *block = take_hole(unpacker);
    else if (unpacker->data.size > 0)
        *block =
            take_data(unpacker, status == ARCHIVE_WARN ? SIZE_MAX : unpacker->config.block_bytes);
    unpacker->given += block->size;
    return status != ARCHIVE_WARN || fail_as_said(unpacker, error);
}

uint64_t mpwc_unpacker_position(const MpwcUnpacker *unpacker)
{
    return (uint64_t)unpacker->library->filter_bytes(unpacker->archive, 0);
}

size_t mpwc_unpacker_last_zeros(const MpwcUnpacker *unpacker)
{
    return unpacker->last_zeros;
}
