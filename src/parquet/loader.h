/* Finds and loads the Parquet module, which takes longer than all the rest of starting up. */
#pragma once

#include "base/error.h"
#include "parquet/module.h"

/* The module stays loaded. Without one, returns NULL and an MPWC_ERROR_FAILED that says how to add
 * it. Only for the main thread. */
MPWC_CHECKED const MpwcParquetModule *mpwc_parquet_load(GError **error);
