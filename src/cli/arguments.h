/* The command line as a plain list, before any value is looked at. */
#pragma once

#include "cli/store.h"

typedef struct {
    const MpwcOptionSpec *option; /* NULL for a path, and for a mistake */
    const char *value;            /* points into argv; NULL for a flag */
    char *mistake;                /* for the user, if `value` is a word that is not understood */
} MpwcArgument;

/* Returns an array of MpwcArgument in the order given, which owns their mistakes. Not thread-safe.
 */
GArray *mpwc_arguments_split(int argc, char *const *argv);
