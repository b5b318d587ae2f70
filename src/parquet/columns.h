/* Which of a Parquet file's columns the command line names. */
#pragma once

#include "base/error.h"
#include "base/fields.h"
#include "parquet/module.h"

/* Appends their indices, as size_t: first that of --by if there is one, then each to be counted,
 * once. A refusal is an MPWC_ERROR_INPUT that lists the columns that would do. */
MPWC_CHECKED bool mpwc_parquet_choose(const MpwcParquetFile *file, const MpwcFields *fields,
                                      GArray *chosen, GError **error);
