/* What signals do to a job. */
#pragma once

#include <stdbool.h>

/* Call before any other thread starts. From then on SIGINT, SIGTERM, SIGHUP and SIGXCPU remove the
 * unfinished output before they end the process; a closed pipe or a file-size limit is an error
 * from write(), and not a signal. */
void mpwc_signals_start(void);

/* Whether this process is to say that a signal ended the job. At first it is not. */
void mpwc_signals_speak(bool speak);
