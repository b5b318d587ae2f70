/* Everything that the kernels share. A kernel defines the primitives that these files list,
 * includes this one, and ends with MPWC_KERNEL(name). */
#pragma once

#include "kernel/count_body.h"
#include "kernel/flat_body.h"
#include "kernel/partition_body.h"
#include "kernel/scan_body.h"
#include "kernel/sort_body.h"
#include "kernel/traits_body.h"

#define MPWC_KERNEL(id)                                                                            \
    const MpwcKernel mpwc_kernel_##id = {#id,      scan,        number_lines, count_lines,         \
                                         flat_add, flat_move,   flat_take,    hadoop_hash,         \
                                         sort,     count_traits}
