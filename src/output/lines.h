/* Turns records into the lines of a result. Any rank may do so. */
#pragma once

#include "base/record.h"

typedef struct {
    const char *separator; /* before the count */
    bool escape;           /* words go to a terminal, which must not obey them */
    bool grouped;          /* see base/key.h */
} MpwcLineStyle;

/* Appends a line for each record, and returns for how many. That is at least one, and fewer than n
 * only where their words pass `enough` bytes. */
size_t mpwc_format_lines(const MpwcLineStyle *style, const MpwcRecord *records, size_t n,
                         size_t enough, MpwcBuffer *lines);
