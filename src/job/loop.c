#include "job/loop.h"

#include "base/message.h"
#include "output/staging.h"

#include <stdlib.h>

/* How often a working rank attends to the others, and how often during a round, each stage of which
 * waits for that. Attending takes a microsecond or two. */
#define ATTEND_US          200
#define ATTEND_IN_ROUND_US 40

/* Beats stall while a rank is stuck in a system call. */
#define ABANDON_AFTER_US (5 * G_USEC_PER_SEC)

typedef struct {
    const MpwcContext *context;
    const MpwcPhase *phase;
    MpwcTurn turn;
    MpwcHeartbeat heartbeat;
    int64_t now, attended_at, moved_at, heard_at;
} Loop;

static bool has_stopped(const Loop *loop)
{
    return loop->heartbeat.heard.failed > 0 || mpwc_comm_failure(loop->context->comm) != NULL;
}

static bool is_in_round(const Loop *loop)
{
    return loop->phase->shuffle != NULL && mpwc_shuffle_is_in_round(loop->phase->shuffle);
}

static MPWC_CHECKED bool work(Loop *loop, GError **error)
{
    const MpwcPhase *phase = loop->phase;
    if (phase->shuffle != NULL && !mpwc_shuffle_step(phase->shuffle, &loop->turn.moved, error))
        return false;
    return loop->turn.moved || loop->turn.finished || phase->step(phase->self, &loop->turn, error);
}

static void act_on_beat(Loop *loop)
{
    const MpwcContext *context = loop->context;
    const MpwcPhase *phase = loop->phase;
    const MpwcStatus *beat = &loop->heartbeat.heard;
    loop->heard_at = loop->now;
    /* A long word takes many rounds, between which there is nothing to do but also no time to
     * sleep. */
    if (is_in_round(loop))
        loop->moved_at = loop->now;
    if (context->rank == 0)
        mpwc_progress_update(context->progress, phase->activity, beat->done, beat->work);
    if (beat->failed == 0 && beat->votes >= context->ranks) {
        GError *error = NULL;
        mpwc_comm_keep_failure(context->comm, phase->collective(phase->self, &error), &error);
        loop->turn.votes = 0;
    }
}

static void attend(Loop *loop)
{
    const MpwcPhase *phase = loop->phase;
    loop->attended_at = loop->now;
    if (phase->serve != NULL && !has_stopped(loop))
        phase->serve(phase->self);
    MpwcStatus status = {.busy = !loop->turn.finished,
                         .failed = mpwc_comm_failure(loop->context->comm) != NULL,
                         .votes = loop->turn.votes,
                         .done = loop->turn.done,
                         .work = phase->work};
    if (phase->shuffle != NULL ? mpwc_shuffle_poll(phase->shuffle, &loop->heartbeat, status)
                               : mpwc_heartbeat_poll(&loop->heartbeat, status))
        act_on_beat(loop);
}

/* The last resort, as launchers add messages of their own. */
static _Noreturn void abandon(const MpwcContext *context, const GError *failure)
{
    mpwc_progress_clear(context->progress);
    mpwc_say("%s", failure->message);
    mpwc_staging_abandon();
    mpwc_comm_abort(context->comm, EXIT_FAILURE);
}

static void rest(Loop *loop)
{
    const GError *failure = mpwc_comm_failure(loop->context->comm);
    if (failure != NULL && loop->now - MAX(loop->heard_at, loop->moved_at) > ABANDON_AFTER_US)
        abandon(loop->context, failure);
    mpwc_figures_switch(loop->context->figures, MPWC_TIME_WAIT);
    mpwc_comm_pause(loop->moved_at);
}

bool mpwc_run_phase(const MpwcContext *context, const MpwcPhase *phase, GError **error)
{
    Loop loop = {context, phase, .heartbeat = {mpwc_comm_transport(context->comm), context->mail},
                 .moved_at = g_get_monotonic_time()};
    while (!loop.heartbeat.over) {
        GError *local = NULL;
        loop.turn.moved = false;
        if (!has_stopped(&loop)) {
            mpwc_comm_keep_failure(context->comm, work(&loop, &local), &local);
            loop.turn.moved |= has_stopped(&loop);
        }
        loop.now = g_get_monotonic_time();
        if (loop.turn.moved)
            loop.moved_at = loop.now;
        if (!loop.turn.moved ||
            loop.now - loop.attended_at >= (is_in_round(&loop) ? ATTEND_IN_ROUND_US : ATTEND_US))
            attend(&loop);
        if (!loop.turn.moved && !loop.heartbeat.over)
            rest(&loop);
    }
    /* All has been received, but the senders may not have heard so yet. */
    while (mpwc_mail_unreceived(context->mail, MPWC_ANY_RANK) > 0)
        mpwc_comm_pause(loop.now);
    return mpwc_comm_agree(context->comm, true, error);
}
