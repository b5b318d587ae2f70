/* Finds the header of a CSV file, and with it the separator, from the names of the columns. */
#pragma once

#include "base/buffer.h"
#include "base/fields.h"

/* What a column is for; it may be both. */
enum {
    MPWC_COLUMN_TEXT = 1,
    MPWC_COLUMN_GROUP = 2,
};

typedef struct {
    size_t size; /* of the text through the header */
    uint8_t separator;
    bool bare; /* see mpwc_csv_is_bare() */
} MpwcCsvHeader;

/* `text` is the padded start of a file. Appends a byte to `roles` for each column. Fails with an
 * MPWC_ERROR_INPUT if a name is missing or ambiguous; *header is then the likeliest row. */
MPWC_CHECKED bool mpwc_csv_find_header(MpwcBytes text, const MpwcFields *fields,
                                       MpwcCsvHeader *header, MpwcBuffer *roles, GError **error);
