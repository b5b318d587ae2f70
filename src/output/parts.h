/* Writes lines to a rank's part files. Each starts with its format's header, even if it is empty,
 * so that it loads by itself. */
#pragma once

#include "output/file.h"
#include "result/format.h"

typedef struct {
    MpwcPlace place;
    MpwcRowStyle style;
    const MpwcCodec *codec;    /* or NULL */
    uint32_t first, end, step; /* the numbers of this rank's parts */
} MpwcPartsConfig;

typedef struct MpwcParts MpwcParts;

MpwcParts *mpwc_parts_new(const MpwcPartsConfig *config);
void mpwc_parts_free(MpwcParts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcParts, mpwc_parts_free)

/* Unbuffered. Parts must come in rising order; those that are passed over are made empty. */
MPWC_CHECKED bool mpwc_parts_write(MpwcParts *parts, uint32_t part, MpwcBytes lines,
                                   GError **error);

/* Makes the parts that are left, empty. */
MPWC_CHECKED bool mpwc_parts_finish(MpwcParts *parts, GError **error);
