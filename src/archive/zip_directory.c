#include "archive/zip_directory.h"

#include "stream/file.h"

#include <sys/stat.h>

#define HEADER_MARK  "PK\3\4"
#define RECORD_MARK  "PK\1\2"
#define END_MARK     "PK\5\6"
#define END64_MARK   "PK\6\6"
#define LOCATOR_MARK "PK\6\7"
#define MARK_BYTES   4

/* Each without its parts of variable length. */
#define RECORD_BYTES  46
#define END_BYTES     22
#define END64_BYTES   56
#define LOCATOR_BYTES 20

#define ZIP64_FIELD    1
#define ENCRYPTED_FLAG 1
#define MADE_ON_DOS    0
#define MADE_ON_UNIX   3

#define WINDOW_BYTES (64 * MPWC_KIB)
/* libarchive looks at this much of the end, which is then not read from the file each time. */
#define SEARCHED_BYTES (16 * MPWC_KIB)

static uint64_t number_at(const uint8_t *data, size_t size)
{
    uint64_t number = 0;
    while (size-- > 0)
        number = number << 8 | data[size];
    return number;
}

static void append_number(MpwcBuffer *buffer, uint64_t number, size_t size)
{
    for (; size > 0; size--, number >>= 8)
        mpwc_buffer_append_byte(buffer, (uint8_t)number);
}

static bool has_mark(const uint8_t *data, const char *mark)
{
    return memcmp(data, mark, MARK_BYTES) == 0;
}

static bool fail_damaged(GError **error)
{
    return mpwc_fail_damaged("zip", "its central directory is malformed", error);
}

/* The end record is last, but for its comment and any padding. One that other data follows is that
 * of a zip stored in this one, which has been cut short. */
static const uint8_t *find_end(MpwcBytes last)
{
    size_t padding = last.size;
    while (padding > 0 && last.data[padding - 1] == 0)
        padding--;
    for (size_t after = last.size; after >= END_BYTES; after--) {
        const uint8_t *end = last.data + after - END_BYTES;
        const uint64_t comment_end = after + number_at(end + 20, 2);
        if (has_mark(end, END_MARK) && padding <= comment_end && comment_end <= last.size)
            return end;
    }
    return NULL;
}

bool mpwc_zip_directory_open(MpwcZipDirectory *directory, const MpwcStream *file, uint64_t size,
                             GError **error)
{
    *directory = (MpwcZipDirectory){file, .name = g_string_new(NULL)};
    const size_t wanted = MIN(size, END64_BYTES + LOCATOR_BYTES + END_BYTES + UINT16_MAX);
    g_auto(MpwcBuffer) last = {0};
    if (!mpwc_file_read_at(file, size - wanted, wanted, &last, error))
        return false;
    const uint8_t *end = find_end(mpwc_buffer_bytes(&last));
    if (end == NULL)
        return mpwc_fail_damaged("zip", NULL, error);
    const bool wide = end - last.data >= END64_BYTES + LOCATOR_BYTES &&
                      has_mark(end - LOCATOR_BYTES, LOCATOR_MARK) &&
                      has_mark(end - LOCATOR_BYTES - END64_BYTES, END64_MARK);
    if (wide)
        end -= LOCATOR_BYTES + END64_BYTES;
    if (wide ? number_at(end + 16, 4) != 0 : number_at(end + 4, 2) != 0)
        return mpwc_fail(error, MPWC_ERROR_INPUT,
                         "it is one volume of a split zip; join them first, with zip -s 0");
    const uint64_t bytes = wide ? number_at(end + 40, 8) : number_at(end + 12, 4);
    const uint64_t offset = wide ? number_at(end + 48, 8) : number_at(end + 16, 4);
    directory->records = wide ? number_at(end + 32, 8) : number_at(end + 10, 2);
    directory->end = size - wanted + (uint64_t)(end - last.data);
    if (bytes > directory->end || offset > directory->end - bytes)
        return fail_damaged(error);
    directory->next = directory->begin = directory->end - bytes;
    directory->origin = directory->begin - offset;
    return true;
}

void mpwc_zip_directory_clear(MpwcZipDirectory *directory)
{
    mpwc_buffer_clear(&directory->window);
    g_string_free(directory->name, TRUE);
}

/* The first bytes of the next record, or NULL. */
static MPWC_CHECKED const uint8_t *look_ahead(MpwcZipDirectory *directory, size_t size,
                                              GError **error)
{
    const uint64_t at = directory->next, left = directory->end - at;
    MpwcBuffer *window = &directory->window;
    if (size > left) {
        fail_damaged(error);
        return NULL;
    }
    if (at < directory->window_at || at + size > directory->window_at + window->size) {
        directory->window_at = at;
        window->size = 0;
        if (!mpwc_file_read_at(directory->file, at, MIN(left, MAX(size, WINDOW_BYTES)), window,
                               error))
            return NULL;
    }
    return window->data + (at - directory->window_at);
}

/* A size or an offset that needs more than 32 bits is in an extra field. */
static void widen_sizes(MpwcBytes extra, MpwcZipRecord *record)
{
    uint64_t *const sizes[] = {&record->member.size, &record->stored, &record->header};
    while (extra.size >= 4) {
        MpwcBytes field = {extra.data + 4, MIN(number_at(extra.data + 2, 2), extra.size - 4)};
        const bool has_sizes = number_at(extra.data, 2) == ZIP64_FIELD;
        extra = mpwc_bytes_after(extra, 4 + field.size);
        for (size_t i = 0; has_sizes && i < G_N_ELEMENTS(sizes); i++) {
            if (*sizes[i] == UINT32_MAX && field.size >= sizeof(uint64_t)) {
                *sizes[i] = number_at(field.data, sizeof(uint64_t));
                field = mpwc_bytes_after(field, sizeof(uint64_t));
            }
        }
    }
}

/* What has data is not taken for a directory, so that no damage can hide a file. */
static MpwcMemberKind kind_of(const uint8_t *record, const MpwcMember *member)
{
    const uint64_t type = record[5] == MADE_ON_UNIX ? number_at(record + 40, 2) & S_IFMT : 0;
    if (member->size == 0 && (type == S_IFDIR || g_str_has_suffix(member->name, "/")))
        return MPWC_MEMBER_DIRECTORY;
    if (type == S_IFLNK)
        return MPWC_MEMBER_LINK;
    return record[8] & ENCRYPTED_FLAG ? MPWC_MEMBER_ENCRYPTED : MPWC_MEMBER_FILE;
}

bool mpwc_zip_directory_next(MpwcZipDirectory *directory, MpwcZipRecord *record, GError **error)
{
    const uint8_t *data = look_ahead(directory, RECORD_BYTES, error);
    if (data == NULL)
        return false;
    if (!has_mark(data, RECORD_MARK))
        return fail_damaged(error);
    const size_t name = number_at(data + 28, 2), extra = number_at(data + 30, 2);
    const size_t size = RECORD_BYTES + name + extra + number_at(data + 32, 2);
    data = look_ahead(directory, size, error);
    if (data == NULL)
        return false;
    g_string_append_len(g_string_truncate(directory->name, 0), (const char *)data + RECORD_BYTES,
                        (gssize)name);
    /* Some writers on Windows keep its separator. */
    if (data[5] == MADE_ON_DOS && strchr(directory->name->str, '/') == NULL)
        g_strdelimit(directory->name->str, "\\", '/');
    *record = (MpwcZipRecord){
        {directory->name->str, .size = number_at(data + 24, 4), .resume = directory->next},
        number_at(data + 20, 4),
        number_at(data + 42, 4),
        (uint32_t)number_at(data + 16, 4),
        {data, size}};
    widen_sizes((MpwcBytes){data + RECORD_BYTES + name, extra}, record);
    record->member.kind = kind_of(data, &record->member);
    directory->next += size;
    return true;
}

bool mpwc_zip_find_deflated(const MpwcZipDirectory *directory, const MpwcZipRecord *record,
                            uint64_t *at, GError **error)
{
    const uint64_t room = directory->begin - directory->origin;
    if (number_at(record->bytes.data + 10, 2) != MPWC_ZIP_DEFLATED || record->stored == 0 ||
        record->header > room)
        return true;
    /* The directory follows, so the file has these bytes. */
    const uint64_t start = directory->origin + record->header;
    g_auto(MpwcBuffer) header = {0};
    if (!mpwc_file_read_at(directory->file, start, MPWC_ZIP_HEADER_BYTES, &header, error))
        return false;
    const uint8_t *data = header.data;
    const uint64_t end = start + header.size + number_at(data + 26, 2) + number_at(data + 28, 2);
    if (has_mark(data, HEADER_MARK) && !(data[6] & ENCRYPTED_FLAG) &&
        number_at(data + 8, 2) == MPWC_ZIP_DEFLATED && end + record->stored <= directory->begin)
        *at = end;
    return true;
}

void mpwc_zip_directory_single(const MpwcZipDirectory *directory, const MpwcZipRecord *record,
                               MpwcBuffer *tail)
{
    if (tail->size == 0)
        memset(mpwc_buffer_reserve(tail, SEARCHED_BYTES), 0, SEARCHED_BYTES);
    tail->size = SEARCHED_BYTES;
    const uint64_t offset = directory->begin - directory->origin + SEARCHED_BYTES;
    mpwc_buffer_append(tail, record->bytes.data, record->bytes.size);

    mpwc_buffer_append(tail, END64_MARK, MARK_BYTES);
    append_number(tail, END64_BYTES - 12, 8); /* the size of the rest */
    append_number(tail, 0, 12);               /* versions and disks */
    append_number(tail, 1, 8);                /* records on this disk */
    append_number(tail, 1, 8);                /* and in all */
    append_number(tail, record->bytes.size, 8);
    append_number(tail, offset, 8);

    mpwc_buffer_append(tail, LOCATOR_MARK, MARK_BYTES);
    append_number(tail, 0, 4); /* the disk */
    append_number(tail, offset + record->bytes.size, 8);
    append_number(tail, 1, 4); /* disks in all */

    /* All ones in a field send a reader to the wide record. */
    mpwc_buffer_append(tail, END_MARK, MARK_BYTES);
    append_number(tail, UINT64_MAX, 8);
    append_number(tail, UINT64_MAX, 8);
    append_number(tail, 0, 2);
}
