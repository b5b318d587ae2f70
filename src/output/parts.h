/* Writes sorted records as the lines of a rank's part files. */
#pragma once

#include "base/record.h"
#include "output/file.h"

typedef struct {
    MpwcPlace place;
    const char *separator;
    const MpwcCodec *codec;    /* or NULL */
    bool escape;               /* words go to a terminal, which must not obey them */
    uint32_t first, end, step; /* the numbers of this rank's parts */
} MpwcPartsConfig;

typedef struct MpwcParts MpwcParts;

MpwcParts *mpwc_parts_new(const MpwcPartsConfig *config);
void mpwc_parts_free(MpwcParts *parts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcParts, mpwc_parts_free)

/* Parts must come in rising order; those that are passed over are made empty. */
bool mpwc_parts_write(MpwcParts *parts, uint32_t part, const MpwcRecord *records, size_t n,
                      GError **error);

/* Makes the parts that are left, empty. */
bool mpwc_parts_finish(MpwcParts *parts, GError **error);
