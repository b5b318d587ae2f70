#include "base/layout.h"

#include <glib.h>
#include <string.h>

bool mpwc_is_part_name(const char *name)
{
    static const char *const suffixes[] = {"",         ".gz",  ".bz2",    ".zst", ".xz",
                                           ".deflate", ".lz4", ".snappy", NULL};
    if (!g_str_has_prefix(name, "part-"))
        return false;
    name += strlen("part-");
    if (g_str_has_prefix(name, "r-") || g_str_has_prefix(name, "m-"))
        name += strlen("r-");
    size_t digits = strspn(name, "0123456789");
    return digits >= 5 && g_strv_contains(suffixes, name + digits);
}

static bool is_marker(const char *name)
{
    return g_str_equal(name, MPWC_SUCCESS_NAME) || g_str_equal(name, MPWC_SKIPPED_NAME);
}

bool mpwc_is_marker_name(const char *name)
{
    if (name[0] != '.' || !g_str_has_suffix(name + 1, ".crc"))
        return is_marker(name);
    g_autofree char *checked = g_strndup(name + 1, strlen(name + 1) - strlen(".crc"));
    return is_marker(checked) || mpwc_is_part_name(checked);
}
