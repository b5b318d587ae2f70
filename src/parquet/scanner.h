/* Puts the chosen columns of a Parquet row group together into rows: see rows.h. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "parquet/module.h"

typedef struct MpwcRowScanner MpwcRowScanner;

/* Borrows the file. `columns` holds indices as size_t; if `grouped`, the first is that of --by. */
MpwcRowScanner *mpwc_row_scanner_new(const MpwcParquetModule *module, MpwcParquetFile *file,
                                     const GArray *columns, bool grouped);
void mpwc_row_scanner_free(MpwcRowScanner *scanner);

/* Each of these returns what is wrong with the file, or NULL. After that the scanner is only to be
 * freed. */

MPWC_CHECKED const char *mpwc_row_scanner_start(MpwcRowScanner *scanner, size_t row_group);

/* Appends whole rows, and at least one entry, until the block has `size` bytes, or the row group or
 * one short step ends. */
MPWC_CHECKED const char *mpwc_row_scanner_fill(MpwcRowScanner *scanner, MpwcBuffer *block,
                                               size_t size);

/* Of the row group. At 0, its columns have also been found to end with the last. */
uint64_t mpwc_row_scanner_rows_left(const MpwcRowScanner *scanner);
