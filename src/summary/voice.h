/* Keeps messages out of the counts, where both pass through a launcher that mixes a rank's streams.
 * There rank 0 says nothing once it has begun to write, and another rank speaks for it. */
#pragma once

#include "context/context.h"

/* Before the first line goes to standard output, if any will. */
void mpwc_voice_yield(const MpwcContext *context);

/* Collective. Says rank 0's messages, each of which ends in a NUL. */
void mpwc_voice_conclude(const MpwcContext *context, MpwcBuffer *messages);
