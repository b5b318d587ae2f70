#include "comm/pulse.h"

#include "base/error.h"
#include "comm/internal.h"

/* A working rank looks at the beat no more often than this. It bounds both the cost of the pulse
 * and the wait for a meeting, which takes about two looks for each level of MPI's reduction tree.
 */
#define LOOK_EVERY_US 200

/* Beats stall while a rank is stuck in a system call, or deep in one long merge. */
#define ABANDON_AFTER_US (5 * G_USEC_PER_SEC)

typedef struct {
    uint64_t busy, failed, calling; /* numbers of ranks */
    uint64_t done, work;
} Beat;

struct MpwcPulse {
    MpwcComm *comm;
    MpwcPulseHooks hooks;
    MpwcPhase phase;
    Beat mine, posted, heard;
    MPI_Request request;
    int64_t looked_at;
};

MpwcPulse *mpwc_pulse_new(MpwcComm *comm, MpwcPulseHooks hooks)
{
    MpwcPulse *pulse = g_new0(MpwcPulse, 1);
    pulse->comm = comm;
    pulse->hooks = hooks;
    return pulse;
}

void mpwc_pulse_free(MpwcPulse *pulse)
{
    g_free(pulse);
}

static void post(MpwcPulse *pulse)
{
    pulse->posted = pulse->mine;
    if (pulse->comm->size > 1)
        MPI_Iallreduce(MPI_IN_PLACE, &pulse->posted, sizeof(Beat) / sizeof(uint64_t), MPI_UINT64_T,
                       MPI_SUM, pulse->comm->pulse, &pulse->request);
}

void mpwc_pulse_begin(MpwcPulse *pulse, MpwcPhase phase)
{
    pulse->phase = phase;
    pulse->mine = pulse->heard = (Beat){.busy = 1, .work = phase.work};
    post(pulse);
}

/* Acts on the beat if it has come, and says whether it has. */
static bool look(MpwcPulse *pulse, GError **error)
{
    int arrived = true;
    if (pulse->comm->size > 1)
        MPI_Test(&pulse->request, &arrived, MPI_STATUS_IGNORE);
    if (!arrived)
        return false;

    Beat beat = pulse->heard = pulse->posted;
    if (beat.calling > 0 && beat.failed == 0) {
        pulse->mine.calling = 0;
        pulse->mine.failed |= !pulse->phase.meet(pulse->phase.self, error);
    }
    pulse->hooks.report(pulse->hooks.self, pulse->phase.name, beat.done, beat.work);
    if (beat.busy > 0)
        post(pulse);
    return true;
}

static bool may_go_on(const MpwcPulse *pulse, GError **error)
{
    return pulse->mine.failed == 0 && (pulse->heard.failed == 0 || mpwc_stop(error));
}

static bool tick(void *self, uint64_t done, GError **error)
{
    MpwcPulse *pulse = self;
    pulse->mine.done += done;
    int64_t now = g_get_monotonic_time();
    if (now - pulse->looked_at >= LOOK_EVERY_US) {
        pulse->looked_at = now;
        look(pulse, error);
    }
    return may_go_on(pulse, error);
}

MpwcWatcher mpwc_pulse_watcher(MpwcPulse *pulse)
{
    return (MpwcWatcher){tick, pulse};
}

bool mpwc_pulse_call_meeting(MpwcPulse *pulse, GError **error)
{
    pulse->mine.calling = 1;
    for (int64_t since = g_get_monotonic_time(); may_go_on(pulse, error);) {
        if (pulse->mine.calling == 0)
            return true;
        if (!look(pulse, error))
            mpwc_comm_pause(since);
    }
    return false;
}

bool mpwc_pulse_end(MpwcPulse *pulse, GError **error)
{
    pulse->mine.busy = pulse->mine.calling = 0;
    pulse->mine.done = MAX(pulse->mine.done, pulse->mine.work);
    pulse->mine.failed = *error != NULL;
    int64_t since = g_get_monotonic_time(), heard_at = since;
    while (pulse->heard.busy > 0) {
        if (look(pulse, error))
            heard_at = g_get_monotonic_time();
        else if (*error != NULL && (*error)->code != MPWC_ERROR_STOPPED &&
                 g_get_monotonic_time() - heard_at > ABANDON_AFTER_US)
            pulse->hooks.abandon(pulse->hooks.self, *error);
        else
            mpwc_comm_pause(since);
    }
    return mpwc_comm_agree(pulse->comm, error);
}
