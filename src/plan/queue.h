/* The tasks that are left. Rank 0 holds the queue, and answers each claim from it.
 *
 * Large files that cannot be divided go first, costliest first. The others are laid end to end, and
 * each rank has a long stretch of them, so that it reads on where it left off. Tasks shrink with
 * the work that is left. A rank whose stretch is used up takes over the far half of the longest
 * other. */
#pragma once

#include "plan/plan.h"

typedef struct MpwcQueue MpwcQueue;

/* Borrows the plan. */
MpwcQueue *mpwc_queue_new(const MpwcPlan *plan);
void mpwc_queue_free(MpwcQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MpwcQueue, mpwc_queue_free)

typedef enum {
    MPWC_GRANT_TASK,
    MPWC_GRANT_HELP, /* no task is left, but `reader` has a stream to share out */
    MPWC_GRANT_NOTHING,
} MpwcGrantKind;

typedef struct {
    MpwcGrantKind kind;
    uint32_t reader;
} MpwcGrant;

/* For a rank that is at, or near, the end of its work. Appends the task, if there is one. */
MpwcGrant mpwc_queue_claim(MpwcQueue *queue, uint32_t rank, MpwcBuffer *task);
