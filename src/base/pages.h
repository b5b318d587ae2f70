/* Memory straight from the kernel, for the large arrays that are read at random. It sits on huge
 * pages where it can, and goes back to the system when released. A zeroed MpwcPages is empty. */
#pragma once

#include "base/bytes.h"

#define MPWC_HUGE_PAGE (2 * MPWC_MIB)

typedef struct {
    uint8_t *data;
    size_t size;
} MpwcPages;

/* Grows to a power of two of at least `size` bytes. Contents are kept but may move; new bytes are
 * zero, and cost nothing until touched. Ends the process if the system has no memory left. */
void mpwc_pages_reserve(MpwcPages *pages, size_t size);
void mpwc_pages_clear(MpwcPages *pages);
