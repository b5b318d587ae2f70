/* What signals do to a job. */
#pragma once

/* Call before any other thread starts. From then on SIGINT, SIGTERM, SIGHUP and SIGXCPU remove the
 * unfinished output before they end the process; a closed pipe or a file-size limit is an error
 * from write(), and not a signal. */
void mpwc_signals_start(void);

/* Makes this the process that says why the job ends. */
void mpwc_signals_speak(void);
