#include "output/parts.h"

#include "result/layout.h"

struct MpwcParts {
    MpwcPartsConfig config;
    uint32_t part;     /* the one that is open, or else the next */
    MpwcOutFile *file; /* NULL between parts */
};

MpwcParts *mpwc_parts_new(const MpwcPartsConfig *config)
{
    MpwcParts *parts = g_new0(MpwcParts, 1);
    parts->config = *config;
    parts->part = config->first;
    return parts;
}

void mpwc_parts_free(MpwcParts *parts)
{
    g_clear_pointer(&parts->file, mpwc_out_file_free);
    g_free(parts);
}

static MPWC_CHECKED bool open_part(MpwcParts *parts, GError **error)
{
    if (parts->file != NULL)
        return true;
    const MpwcRowStyle *style = &parts->config.style;
    const char *header = style->format->headers[style->grouped];
    g_autofree char *name = mpwc_part_name(parts->part, style->format);
    parts->file = mpwc_out_file_open(&parts->config.place, name, parts->config.codec, error);
    return parts->file != NULL &&
           (header == NULL || mpwc_out_file_write(parts->file, mpwc_bytes_of(header), error));
}

static MPWC_CHECKED bool finish_before(MpwcParts *parts, uint32_t part, GError **error)
{
    for (; parts->part < part; parts->part += parts->config.step) {
        if (!open_part(parts, error) || !mpwc_out_file_finish(parts->file, error))
            return false;
        g_clear_pointer(&parts->file, mpwc_out_file_free);
    }
    return true;
}

bool mpwc_parts_write(MpwcParts *parts, uint32_t part, MpwcBytes lines, GError **error)
{
    return finish_before(parts, part, error) && open_part(parts, error) &&
           mpwc_out_file_write(parts->file, lines, error);
}

bool mpwc_parts_finish(MpwcParts *parts, GError **error)
{
    return finish_before(parts, parts->config.end, error);
}
