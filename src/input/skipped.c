#include "input/skipped.h"

#include "base/error.h"
#include "base/io.h"
#include "base/message.h"

#include <stdio.h>

struct MpwcSkipped {
    const char *temp_dir;
    FILE *file;
    uint64_t count;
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
    g_free(skipped);
}

static bool fail(const MpwcSkipped *skipped, GError **error)
{
    return mpwc_fail_errno(error, MPWC_ERROR_FAILED, "%s: cannot keep the list of skipped input",
                           skipped->temp_dir);
}

bool mpwc_skipped_absorb(MpwcSkipped *skipped, GError **error)
{
    if (skipped == NULL || (*error)->code != MPWC_ERROR_INPUT)
        return false;
    g_autofree char *line = mpwc_escape((*error)->message, strlen((*error)->message));
    g_clear_error(error);
    if (skipped->file == NULL) {
        int fd = mpwc_open_unnamed(skipped->temp_dir);
        skipped->file = fd < 0 ? NULL : fdopen(fd, "w+");
    }
    skipped->count++;
    return (skipped->file != NULL && fprintf(skipped->file, "%s\n", line) > 0) ||
           fail(skipped, error);
}

uint64_t mpwc_skipped_count(const MpwcSkipped *skipped)
{
    return skipped->count;
}

bool mpwc_skipped_read(MpwcSkipped *skipped, MpwcByteSink sink, GError **error)
{
    if (skipped->file == NULL)
        return true;
    if (fseek(skipped->file, 0, SEEK_SET) != 0)
        return fail(skipped, error);
    uint8_t block[64 * MPWC_KIB];
    for (size_t n; (n = fread(block, 1, sizeof block, skipped->file)) > 0;) {
        if (!sink.take(sink.self, (MpwcBytes){block, n}, error))
            return false;
    }
    return !ferror(skipped->file) || fail(skipped, error);
}
