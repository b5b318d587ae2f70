/* What signals do to a job. */
#pragma once

#include <stdbool.h>

/* Call before any other thread starts. From then on, a lack of memory and the signals that are sent
 * to end a process remove the unfinished output first; a closed pipe or a file-size limit is an
 * error from write(), and not a signal. */
void mpwc_signals_start(void);

/* Whether this process is to say that a signal ended the job. At first it is not. */
void mpwc_signals_speak(bool speak);

/* From now on a crash, too, removes the unfinished output. Call it once the input has been read and
 * MPI has started, as both put handlers of their own on these signals. */
void mpwc_signals_guard_crashes(void);

/* From now on, if the reader of standard output leaves, SIGPIPE ends the process in silence. */
void mpwc_signals_act_as_filter(void);
