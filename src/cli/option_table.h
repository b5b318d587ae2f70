/* Every option, once: the parser and --help both come from this table. A new option is a field of
 * MpwcOptions and a row here, and perhaps a reason in conflicts.c. */
#pragma once

#include "cli/store.h"

extern const MpwcOptionSpec mpwc_option_table[];
extern const size_t mpwc_option_count;

void mpwc_print_help(void);
void mpwc_print_version(void);
