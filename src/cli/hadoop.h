/* Hadoop's -D NAME=VALUE. */
#pragma once

#include "cli/options.h"

/* Sets the options that options->definitions stand for, once all others are set. As in Hadoop, the
 * last definition of a property counts. One that contradicts an option is refused. */
MPWC_CHECKED bool mpwc_hadoop_apply(MpwcOptions *options, GError **error);
