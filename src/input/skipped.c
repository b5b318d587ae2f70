#include "input/skipped.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/io.h"
#include "base/message.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* An entry starts with two numbers of 16 hexadecimal digits. */
#define KEY_BYTES 32

struct MpwcSkipped {
    const char *temp_dir;
    FILE *file;
    uint64_t count, bytes, given;
    char *line;
    size_t line_room;
    MpwcBuffer entry;
};

MpwcSkipped *mpwc_skipped_new(const char *temp_dir)
{
    MpwcSkipped *skipped = g_new0(MpwcSkipped, 1);
    skipped->temp_dir = temp_dir;
    return skipped;
}

void mpwc_skipped_free(MpwcSkipped *skipped)
{
    if (skipped->file != NULL)
        (void)fclose(skipped->file);
    free(skipped->line);
    mpwc_buffer_clear(&skipped->entry);
    g_free(skipped);
}

static bool fail(const MpwcSkipped *skipped, GError **error)
{
    return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot keep the list of skipped input",
                           skipped->temp_dir);
}

static MPWC_CHECKED bool absorb(MpwcSkipped *skipped, uint64_t major, uint64_t minor,
                                GError **error)
{
    if ((*error)->code != MPWC_ERROR_INPUT)
        return false;
    g_autofree char *line = mpwc_escape((*error)->message, strlen((*error)->message));
    g_clear_error(error);
    if (skipped->file == NULL) {
        int fd = mpwc_open_unnamed(skipped->temp_dir);
        skipped->file = fd < 0 ? NULL : fdopen(fd, "w+");
    }
    skipped->count++;
    skipped->bytes += KEY_BYTES + strlen(line) + 1;
    return (skipped->file != NULL &&
            fprintf(skipped->file, "%016" PRIx64 "%016" PRIx64 "%s\n", major, minor, line) > 0) ||
           fail(skipped, error);
}

bool mpwc_skipped_absorb(MpwcSkipped *skipped, GError **error)
{
    return skipped != NULL && absorb(skipped, 0, skipped->count, error);
}

bool mpwc_skipped_absorb_at(MpwcSkipped *skipped, const MpwcPosition *position, GError **error)
{
    return skipped != NULL && absorb(skipped, mpwc_file_order(position), position->offset, error);
}

uint64_t mpwc_skipped_count(const MpwcSkipped *skipped)
{
    return skipped->count;
}

MpwcSkippedMark mpwc_skipped_mark(const MpwcSkipped *skipped)
{
    return skipped != NULL ? (MpwcSkippedMark){skipped->count, skipped->bytes}
                           : (MpwcSkippedMark){0};
}

bool mpwc_skipped_rewind(MpwcSkipped *skipped, MpwcSkippedMark mark, GError **error)
{
    if (skipped == NULL || skipped->file == NULL)
        return true;
    skipped->count = mark.count;
    skipped->bytes = mark.bytes;
    return fseeko(skipped->file, (off_t)mark.bytes, SEEK_SET) == 0 || fail(skipped, error);
}

bool mpwc_skipped_next(MpwcSkipped *skipped, MpwcBytes *entry, GError **error)
{
    entry->size = skipped->entry.size = 0;
    if (skipped->given == skipped->count)
        return true;
    if (skipped->given++ == 0 && fseek(skipped->file, 0, SEEK_SET) != 0)
        return fail(skipped, error);
    errno = EIO; /* for a file that has lost its end */
    ssize_t size = getline(&skipped->line, &skipped->line_room, skipped->file);
    if (size <= KEY_BYTES || skipped->line[size - 1] != '\n')
        return fail(skipped, error);
    mpwc_buffer_append(&skipped->entry, skipped->line, (size_t)size - 1);
    *entry = mpwc_buffer_bytes(&skipped->entry);
    return true;
}

MpwcBytes mpwc_skipped_message(MpwcBytes entry)
{
    return mpwc_bytes_after(entry, KEY_BYTES);
}
