/* Ends that cannot be reported as a GError. */
#pragma once

/* Names what must be done before any such end. It has to be async-signal-safe. */
void mpwc_fatal_set_cleanup(void (*cleanup)(void));

/* Says so, cleans up and exits with status 1, all without allocating. */
_Noreturn void mpwc_out_of_memory(void);
