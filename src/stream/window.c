#include "stream/window.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>

/* Covers any page size. As much follows the window, readable, to be its padding. */
#define ALIGNMENT (2 * MPWC_MIB)

/* What Linux maps for one fault, by default. MADV_POPULATE_READ is slower: it visits each page. */
#define FAULT_AROUND (64 * MPWC_KIB)

/* A signal handler can reach only static data. */
static uint8_t *volatile window;
static volatile sig_atomic_t faulted;
static struct sigaction earlier_action;

static bool fill_with_zeros(void)
{
    return mmap(window, MPWC_WINDOW_BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                0) != MAP_FAILED;
}

/* Returning runs the faulting load again: on zeros, or into the earlier handler. */
static void on_bus_error(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
    if ((uintptr_t)info->si_addr - (uintptr_t)window < MPWC_WINDOW_BYTES && fill_with_zeros()) {
        faulted = true;
        return;
    }
    sigaction(number, &earlier_action, NULL);
    if (info->si_code <= 0) /* sent by a process, so no load will raise it again */
        (void)raise(number);
}

static bool reserve(void)
{
    uint8_t *area = mmap(NULL, MPWC_WINDOW_BYTES + 2 * ALIGNMENT, PROT_READ,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return false;
    /* Aligned, the page cache's large folios can be mapped whole. */
    window = area + -(uintptr_t)area % ALIGNMENT;
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO};
    sigaction(SIGBUS, &action, &earlier_action);
    return true;
}

const uint8_t *mpwc_window_map(int fd, uint64_t offset, size_t size)
{
    if (window == NULL && !reserve())
        return NULL;
    /* Mapped elsewhere first: a MAP_FIXED that fails leaves a hole, which malloc would fill. */
    void *mapping = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, (off_t)offset);
    if (mapping == MAP_FAILED)
        return NULL;
    faulted = false;
    /* Past a short window there must be padding, not what is left of the last file. */
    if (size < MPWC_WINDOW_BYTES)
        mpwc_window_unmap();
    if (mremap(mapping, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, window) == MAP_FAILED)
        g_error("cannot move a mapping: %s", g_strerror(errno));
    madvise(window, size, MADV_SEQUENTIAL);
    return window;
}

void mpwc_window_touch(MpwcBytes part)
{
    for (size_t at = 0; at < part.size; at += FAULT_AROUND)
        (void)*(const volatile uint8_t *)(part.data + at);
}

void mpwc_window_unmap(void)
{
    if (!fill_with_zeros())
        g_error("cannot replace a mapping: %s", g_strerror(errno));
}

bool mpwc_window_is_sound(void)
{
    return !faulted;
}
