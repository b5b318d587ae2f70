/* The command line as a plain list, for checks that treat every option alike. */
#pragma once

#include "cli/option_table.h"
#include "cli/options.h"

typedef struct {
    const MpwcOptionSpec *option; /* NULL for a path, and for a word that is not understood */
    const char *value;            /* points into argv; "" for a flag */
} MpwcArgument;

/* Returns an array of MpwcArgument in the order given, even for a wrong command line. */
GArray *mpwc_arguments_split(int argc, char **argv);

/* Returns the names of all that the job reads: its INPUTs, and lists such as --stopwords. */
GPtrArray *mpwc_arguments_to_read(const GArray *arguments, const MpwcOptions *options);
