#include "base/fatal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void (*clean_up)(void);

void mpwc_fatal_set_cleanup(void (*cleanup)(void))
{
    clean_up = cleanup;
}

void mpwc_out_of_memory(void)
{
    (void)fputs("mpwc: out of memory; give a smaller --memory\n", stderr);
    if (clean_up != NULL)
        clean_up();
    _exit(EXIT_FAILURE);
}
