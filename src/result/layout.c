#include "result/layout.h"

#include "codec/codec.h"

#include <inttypes.h>

char *mpwc_part_name(uint32_t number, const MpwcRowFormat *format)
{
    return g_strdup_printf(MPWC_PART_SERIES "%05" PRIu32 "%s", number, format->suffix);
}

static bool is_part_suffix(const char *suffix)
{
    for (const MpwcRowFormat *const *format = mpwc_row_formats; *format != NULL; format++)
        suffix += g_str_has_prefix(suffix, (*format)->suffix) ? strlen((*format)->suffix) : 0;
    /* Hadoop also writes two formats that mpwc does not read. */
    static const char *const others[] = {"", ".lz4", ".snappy", NULL};
    const MpwcCodec *codec = mpwc_codec_of_suffix(suffix);
    return codec != NULL ? g_str_equal(suffix, codec->suffix) : g_strv_contains(others, suffix);
}

bool mpwc_parse_part_name(const char *name, MpwcPartName *part)
{
    static const char *const series[] = {MPWC_PART_SERIES, "part-m-", "part-"};
    for (size_t i = 0; i < G_N_ELEMENTS(series); i++) {
        if (!g_str_has_prefix(name, series[i]))
            continue;
        name += strlen(series[i]);
        size_t digits = strspn(name, "0123456789");
        *part = (MpwcPartName){series[i], g_ascii_strtoull(name, NULL, 10)};
        return digits >= 5 && is_part_suffix(name + digits);
    }
    return false;
}

bool mpwc_is_part_name(const char *name)
{
    return mpwc_parse_part_name(name, &(MpwcPartName){0});
}

static bool is_marker(const char *name)
{
    return g_str_equal(name, MPWC_SUCCESS_NAME) || g_str_equal(name, MPWC_SKIPPED_NAME) ||
           g_str_equal(name, MPWC_MANIFEST_NAME);
}

bool mpwc_is_marker_name(const char *name)
{
    if (name[0] != '.' || !g_str_has_suffix(name + 1, ".crc"))
        return is_marker(name);
    g_autofree char *checked = g_strndup(name + 1, strlen(name + 1) - strlen(".crc"));
    return is_marker(checked) || mpwc_is_part_name(checked);
}
