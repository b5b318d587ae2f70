/* Keeps ranks in touch during a phase of local work, without making them wait for each other.
 *
 * Each rank always has one small non-blocking reduction, a beat, under way, and looks at it between
 * pieces of work. All ranks see the same beats, and so learn alike how far the phase is, that one
 * of them has failed, or that one needs them all for a meeting. */
#pragma once

#include "comm/comm.h"

typedef struct {
    const char *name; /* for progress */
    uint64_t work;    /* this rank's, in the units that it ticks; 0 if unknown */

    /* If not NULL, runs on every rank when one calls a meeting, from within any call of the pulse.
     * *error is set on entry if this rank has failed. */
    bool (*meet)(void *self, GError **error);
    void *self;
} MpwcPhase;

typedef struct {
    /* After each beat, with the sums over all ranks. */
    void (*report)(void *self, const char *phase, uint64_t done, uint64_t work);
    /* When this rank has failed and the others have not answered for seconds. Must not return. */
    void (*abandon)(void *self, const GError *error);
    void *self;
} MpwcPulseHooks;

typedef struct MpwcPulse MpwcPulse;

MpwcPulse *mpwc_pulse_new(MpwcComm *comm, MpwcPulseHooks hooks);
void mpwc_pulse_free(MpwcPulse *pulse);

/* Collective, and always followed by mpwc_pulse_end(). */
void mpwc_pulse_begin(MpwcPulse *pulse, MpwcPhase phase);

/* Tick it every few milliseconds. Fails with MPWC_ERROR_STOPPED once another rank has failed. */
MpwcWatcher mpwc_pulse_watcher(MpwcPulse *pulse);

/* Calls a meeting, and returns after it. */
bool mpwc_pulse_call_meeting(MpwcPulse *pulse, GError **error);

/* Waits for all ranks, attending their meetings, and agrees. */
bool mpwc_pulse_end(MpwcPulse *pulse, GError **error);
