#include "plan/queue.h"

/* A task is this part of a rank's share of what is left. A rank may then be nearly this many times
 * slower than the others, and still finish it before they finish the rest. */
#define TASKS_A_SHARE 6

/* Bounds a task's message. */
#define FILES_A_TASK 1024

/* No decoder can feed more than this many ranks. */
#define HELPERS_MOST 64

/* Places on the line along which plan->rest is laid are sums of costs. */
typedef struct {
    uint64_t from, to;
} Stretch;

typedef struct {
    Stretch stretch;
    uint64_t stream_cost; /* of its last task, if that can be shared out; else 0 */
    uint32_t helpers;
} Rank;

struct MpwcQueue {
    const MpwcPlan *plan;
    bool local_given;
    guint large_given;
    uint64_t *starts; /* of each file on the line, and its end */
    uint64_t left;    /* in all stretches */
    Rank *ranks;
};

static const MpwcPlanned *planned_at(const GArray *files, size_t i)
{
    return &g_array_index(files, MpwcPlanned, i);
}

MpwcQueue *mpwc_queue_new(const MpwcPlan *plan)
{
    const guint n = plan->rest->len;
    MpwcQueue *queue = g_new(MpwcQueue, 1);
    *queue =
        (MpwcQueue){plan, .starts = g_new(uint64_t, n + 1), .ranks = g_new0(Rank, plan->ranks)};
    for (guint i = 0; i < n; i++) {
        queue->starts[i] = queue->left;
        queue->left += planned_at(plan->rest, i)->cost;
    }
    queue->starts[n] = queue->left;
    for (uint64_t rank = 0, from = 0; rank < plan->ranks; rank++) {
        uint64_t to = from + (queue->left - from) / (plan->ranks - rank);
        queue->ranks[rank].stretch = (Stretch){from, to};
        from = to;
    }
    return queue;
}

void mpwc_queue_free(MpwcQueue *queue)
{
    g_free(queue->starts);
    g_free(queue->ranks);
    g_free(queue);
}

/* The index of the file that holds a place before the end of the line. */
static size_t file_at(const MpwcQueue *queue, uint64_t place)
{
    size_t low = 0;
    for (size_t high = queue->plan->rest->len; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(queue->starts[middle] <= place ? &low : &high) = middle;
    }
    return low;
}

static uint64_t least_at(const MpwcQueue *queue, uint64_t place)
{
    return planned_at(queue->plan->rest, file_at(queue, place))->least;
}

static uint64_t length(Stretch stretch)
{
    return stretch.to - stretch.from;
}

static void steal(MpwcQueue *queue, Stretch *own)
{
    Stretch *longest = own;
    for (uint32_t rank = 0; rank < queue->plan->ranks; rank++) {
        if (length(queue->ranks[rank].stretch) > length(*longest))
            longest = &queue->ranks[rank].stretch;
    }
    uint64_t kept = length(*longest) / 2;
    *own =
        (Stretch){longest->from + (kept < least_at(queue, longest->from) ? 0 : kept), longest->to};
    longest->to = own->from;
}

/* A file that cannot be divided goes with the place where it starts, so the task may stay empty. */
static void take_from_stretch(MpwcQueue *queue, Stretch *stretch, MpwcBuffer *task)
{
    const MpwcPlan *plan = queue->plan;
    const size_t first = file_at(queue, stretch->from);
    uint64_t cost = MAX(queue->left / plan->ranks / TASKS_A_SHARE, least_at(queue, stretch->from));
    uint64_t to = length(*stretch) < cost + cost / 2 ? stretch->to : stretch->from + cost;
    to = MIN(to, queue->starts[MIN(first + FILES_A_TASK, plan->rest->len)]);
    for (size_t i = first; queue->starts[i] < to; i++) {
        const MpwcPlanned *planned = planned_at(plan->rest, i);
        const uint64_t start = queue->starts[i];
        if (planned->divisible)
            mpwc_plan_append(plan, planned, MAX(start, stretch->from) - start,
                             MIN(to - start, planned->cost), task);
        else if (start >= stretch->from)
            mpwc_plan_append(plan, planned, 0, planned->cost, task);
    }
    queue->left -= to - stretch->from;
    stretch->from = to;
}

static void take_whole(const MpwcQueue *queue, const MpwcPlanned *planned, Rank *rank,
                       MpwcBuffer *task)
{
    mpwc_plan_append(queue->plan, planned, 0, planned->cost, task);
    /* A pipe may hold any amount. */
    bool sized = mpwc_listing_file(queue->plan->listing, planned->file)->size > 0;
    if (planned->streamed)
        rank->stream_cost = MAX(rank->stream_cost, sized ? planned->cost : UINT64_MAX);
}

static MpwcGrant find_stream(MpwcQueue *queue)
{
    MpwcGrant grant = {MPWC_GRANT_NOTHING};
    uint64_t most = 0;
    for (uint32_t i = 0; i < queue->plan->ranks; i++) {
        const Rank *rank = &queue->ranks[i];
        if (rank->helpers < HELPERS_MOST && rank->stream_cost / (rank->helpers + 1) > most) {
            most = rank->stream_cost / (rank->helpers + 1);
            grant = (MpwcGrant){MPWC_GRANT_HELP, i};
        }
    }
    queue->ranks[grant.reader].helpers += grant.kind == MPWC_GRANT_HELP;
    return grant;
}

MpwcGrant mpwc_queue_claim(MpwcQueue *queue, uint32_t rank, MpwcBuffer *task)
{
    const MpwcPlan *plan = queue->plan;
    Rank *claimant = &queue->ranks[rank];
    const size_t before = task->size;
    claimant->stream_cost = 0;
    for (guint i = 0; rank == 0 && !queue->local_given && i < plan->local->len; i++)
        take_whole(queue, planned_at(plan->local, i), claimant, task);
    queue->local_given |= rank == 0;
    if (task->size == before && queue->large_given < plan->large->len)
        take_whole(queue, planned_at(plan->large, queue->large_given++), claimant, task);
    while (task->size == before && queue->left > 0) {
        if (length(claimant->stretch) == 0)
            steal(queue, &claimant->stretch);
        take_from_stretch(queue, &claimant->stretch, task);
    }
    return task->size > before ? (MpwcGrant){MPWC_GRANT_TASK} : find_stream(queue);
}
