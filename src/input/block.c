#include "input/block.h"

#include "base/error.h"
#include "stream/piece.h"

#include <inttypes.h>

const char *mpwc_shown_path(const char *path)
{
    return g_str_equal(path, MPWC_STDIN_PATH) ? "standard input" : path;
}

bool mpwc_name_file(const char *path, GError **error)
{
    g_prefix_error(error, "%s: ", mpwc_shown_path(path));
    return false;
}

bool mpwc_fail_at(const MpwcPosition *position, const char *why, GError **error)
{
    g_autofree char *place =
        position->line != MPWC_NO_LINE ? g_strdup_printf("line %" PRIu64, position->line + 1)
        : position->base == 0
            ? g_strdup_printf("byte %" PRIu64, position->offset)
            : g_strdup_printf("byte %" PRIu64 " of the blocks that follow stored byte %" PRIu64,
                              position->offset, position->base);
    return mpwc_fail(error, MPWC_ERROR_INPUT, "%s: %s", place, why) ||
           mpwc_name_file(position->path, error);
}
