#include "base/layout.h"

#include "codec/codec.h"

#include <glib.h>
#include <string.h>

static bool is_part_suffix(const char *suffix)
{
    /* Hadoop also writes two formats that mpwc does not read. */
    static const char *const others[] = {"", ".lz4", ".snappy", NULL};
    const MpwcCodec *codec = mpwc_codec_of_suffix(suffix);
    return codec != NULL ? g_str_equal(suffix, codec->suffix) : g_strv_contains(others, suffix);
}

bool mpwc_is_part_name(const char *name)
{
    if (!g_str_has_prefix(name, "part-"))
        return false;
    name += strlen("part-");
    if (g_str_has_prefix(name, "r-") || g_str_has_prefix(name, "m-"))
        name += strlen("r-");
    size_t digits = strspn(name, "0123456789");
    return digits >= 5 && is_part_suffix(name + digits);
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
