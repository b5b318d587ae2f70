/* A window that slides over a mapped file. A process has at most one at a time.
 *
 * If the file shrinks or its storage fails, reading the window gives zeros in place of SIGBUS,
 * and mpwc_window_is_sound() says so. */
#pragma once

#include "base/bytes.h"

/* Large enough that mapping costs little for each byte; it counts as resident memory. */
#define MPWC_WINDOW_BYTES (8 * MPWC_MIB)

/* Maps `size` bytes from `offset`, a multiple of MPWC_WINDOW_BYTES, in place of the last window.
 * They are padded. NULL if this file cannot be mapped. */
const uint8_t *mpwc_window_map(int fd, uint64_t offset, size_t size);
void mpwc_window_unmap(void);

/* Takes the page faults for a cached part of the window at once, since no prefetch can. */
void mpwc_window_touch(MpwcBytes part);

/* Whether all that was read from the window came from the file. */
bool mpwc_window_is_sound(void);
