/* Keeps messages out of standard output, where a launcher mixes a rank's streams. There rank 0 says
 * nothing but an error once it has begun to write, and another rank speaks for it. */
#pragma once

#include "context/context.h"

/* Whether the job writes to standard output, and a message from rank 0 could damage that. It is the
 * same on every rank. */
bool mpwc_voice_may_mix(const MpwcContext *context);

/* Before the first line goes to standard output, if any will. */
void mpwc_voice_yield(const MpwcContext *context);

/* Collective. Says rank 0's messages, each of which ends in a NUL. */
void mpwc_voice_conclude(const MpwcContext *context, MpwcBuffer *messages);
