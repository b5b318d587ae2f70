#include "base/pages.h"

#include "base/fatal.h"

#include <sys/mman.h>
#include <unistd.h>

/* A whole number of pages for every page size that Linux uses. */
#define SMALLEST (64 * MPWC_KIB)

static uint8_t *checked(void *mapping)
{
    if (mapping == MAP_FAILED)
        mpwc_out_of_memory();
    return mapping;
}

static uint8_t *map(size_t size)
{
    return checked(mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

static uint8_t *map_aligned(size_t size)
{
    if (size < MPWC_HUGE_PAGE)
        return map(size);
    uint8_t *area = map(size + MPWC_HUGE_PAGE);
    size_t lead = -(uintptr_t)area % MPWC_HUGE_PAGE;
    if (lead > 0)
        munmap(area, lead);
    munmap(area + lead + size, MPWC_HUGE_PAGE - lead);
    return area + lead;
}

void mpwc_pages_reserve(MpwcPages *pages, size_t size)
{
    if (size <= pages->size)
        return;
    size = (size_t)1 << g_bit_storage(MAX(size, SMALLEST) - 1);
    uint8_t *data = map_aligned(size);
    /* Moving to an aligned address keeps huge pages whole, and copies nothing. */
    if (pages->data != NULL)
        checked(mremap(pages->data, pages->size, size, MREMAP_MAYMOVE | MREMAP_FIXED, data));
    if (size >= MPWC_HUGE_PAGE)
        madvise(data, size, MADV_HUGEPAGE);
    *pages = (MpwcPages){data, size};
}

void mpwc_pages_clear(MpwcPages *pages)
{
    if (pages->data != NULL)
        munmap(pages->data, pages->size);
    *pages = (MpwcPages){0};
}
