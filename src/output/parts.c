#include "output/parts.h"

#include "base/message.h"

#include <inttypes.h>

#define WRITE_BYTES  (256 * MPWC_KIB)
#define COUNT_DIGITS 20

struct MpwcParts {
    MpwcPartsConfig config;
    MpwcBuffer separator, lines;
    uint32_t part;     /* the one that is open, or else the next */
    MpwcOutFile *file; /* NULL between parts */
};

MpwcParts *mpwc_parts_new(const MpwcPartsConfig *config)
{
    MpwcParts *parts = g_new0(MpwcParts, 1);
    parts->config = *config;
    parts->part = config->first;
    mpwc_buffer_append(&parts->separator, config->separator, strlen(config->separator));
    return parts;
}

void mpwc_parts_free(MpwcParts *parts)
{
    g_clear_pointer(&parts->file, mpwc_out_file_free);
    mpwc_buffer_clear(&parts->separator);
    mpwc_buffer_clear(&parts->lines);
    g_free(parts);
}

static bool open_part(MpwcParts *parts, GError **error)
{
    if (parts->file == NULL) {
        g_autofree char *name = g_strdup_printf("part-r-%05" PRIu32, parts->part);
        parts->file = mpwc_out_file_open(&parts->config.place, name, parts->config.codec, error);
    }
    return parts->file != NULL;
}

static bool flush(MpwcParts *parts, GError **error)
{
    MpwcBytes lines = mpwc_buffer_bytes(&parts->lines);
    parts->lines.size = 0;
    return open_part(parts, error) && mpwc_out_file_write(parts->file, lines, error);
}

static bool finish_before(MpwcParts *parts, uint32_t part, GError **error)
{
    for (; parts->part < part; parts->part += parts->config.step) {
        if (!flush(parts, error) || !mpwc_out_file_finish(parts->file, error))
            return false;
        g_clear_pointer(&parts->file, mpwc_out_file_free);
    }
    return true;
}

MPWC_INLINE uint8_t *write_count(uint8_t *to, uint64_t count)
{
    /* Most counts have one digit and nearly all the rest two, in no pattern: no branch for those.
     */
    if (G_LIKELY(count < 100)) {
        to[0] = (uint8_t)('0' + count / 10);
        to += count >= 10;
        to[0] = (uint8_t)('0' + count % 10);
        return to + 1;
    }
    uint8_t digits[2 * COUNT_DIGITS] = {0}, *first = digits + COUNT_DIGITS;
    for (; count > 0; count /= 10)
        *--first = (uint8_t)('0' + count % 10);
    memcpy(to, first, COUNT_DIGITS);
    return to + (digits + COUNT_DIGITS - first);
}

static void format(MpwcParts *parts, const MpwcRecord *records, size_t n)
{
    const MpwcBytes separator = mpwc_buffer_bytes(&parts->separator);
    size_t room = n * (separator.size + COUNT_DIGITS + 1);
    for (size_t i = 0; i < n; i++)
        room += records[i].word.size;
    uint8_t *to = mpwc_buffer_reserve(&parts->lines, room);
    for (size_t i = 0; i < n; i++) {
        MpwcRecord record = records[i];
        mpwc_copy_padded(to, record.word.data, record.word.size);
        to += record.word.size;
        *to = separator.data[0];
        if (G_UNLIKELY(separator.size > 1))
            memcpy(to, separator.data, separator.size);
        to = write_count(to + separator.size, record.count);
        *to++ = '\n';
    }
    parts->lines.size = (size_t)(to - parts->lines.data);
}

static void format_escaped(MpwcParts *parts, const MpwcRecord *records, size_t n)
{
    g_auto(MpwcBuffer) padded = {0};
    for (size_t i = 0; i < n; i++) {
        g_autofree char *safe =
            mpwc_escape((const char *)records[i].word.data, records[i].word.size);
        padded.size = 0;
        mpwc_buffer_append(&padded, safe, strlen(safe));
        format(parts, &(MpwcRecord){mpwc_buffer_bytes(&padded), records[i].count}, 1);
    }
}

bool mpwc_parts_write(MpwcParts *parts, uint32_t part, const MpwcRecord *records, size_t n,
                      GError **error)
{
    if (!finish_before(parts, part, error))
        return false;
    (parts->config.escape ? format_escaped : format)(parts, records, n);
    return parts->lines.size < WRITE_BYTES || flush(parts, error);
}

bool mpwc_parts_finish(MpwcParts *parts, GError **error)
{
    return finish_before(parts, parts->config.end, error);
}
