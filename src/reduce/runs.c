#include "reduce/runs.h"

/* Runs merged at once. The most keeps the open files of all levels under the usual limit. */
#define FAN_IN_LEAST 3
#define FAN_IN_MOST  100

/* Ordinary readers get half the budget: another sorter may hold on to some of it. */
#define LEAST_COST (2 * MPWC_RUN_BUFFER)

void mpwc_runs_init(MpwcRuns *runs, size_t budget)
{
    *runs = (MpwcRuns){MAX(budget, FAN_IN_LEAST * LEAST_COST),
                       g_ptr_array_new_with_free_func((GDestroyNotify)mpwc_run_free),
                       g_array_new(FALSE, FALSE, sizeof(unsigned))};
}

void mpwc_runs_clear(MpwcRuns *runs)
{
    g_ptr_array_unref(runs->all);
    g_array_unref(runs->levels);
}

/* The newest run has age 0. */
static unsigned level(const MpwcRuns *runs, size_t age)
{
    return g_array_index(runs->levels, unsigned, runs->levels->len - 1 - age);
}

/* What a run takes of the budget while it is merged. */
static size_t cost(const MpwcRuns *runs, size_t age)
{
    size_t bytes = mpwc_run_reader_bytes(runs->all->pdata[runs->all->len - 1 - age]);
    size_t least = MAX(LEAST_COST, runs->budget / FAN_IN_MOST);
    return CLAMP(bytes, least, runs->budget / FAN_IN_LEAST);
}

void mpwc_runs_replace(MpwcRuns *runs, size_t merged, MpwcRun *run)
{
    unsigned next = merged > 0 ? level(runs, merged - 1) + 1 : 0;
    guint kept = runs->all->len - (guint)merged;
    g_ptr_array_set_size(runs->all, (int)kept);
    g_ptr_array_add(runs->all, run);
    g_array_set_size(runs->levels, kept);
    g_array_append_val(runs->levels, next);
}

/* Runs carry like the digits of a number, so each record is merged log(spills) times. A level is
 * full when it has no room for another run like its newest. */
size_t mpwc_runs_due(const MpwcRuns *runs)
{
    size_t n = 0, total = 0;
    while (n < runs->all->len && level(runs, n) == level(runs, 0))
        total += cost(runs, n++);
    return n > 0 && total + cost(runs, 0) > runs->budget ? n : 0;
}

/* As few as leave room to read the rest, or else as many as there is room for. */
size_t mpwc_runs_due_at_end(const MpwcRuns *runs)
{
    size_t total = 0, n = 0, merged = 0, largest = 0;
    for (size_t age = 0; age < runs->all->len; age++)
        total += cost(runs, age);
    while (total - merged + largest > runs->budget && merged + cost(runs, n) <= runs->budget) {
        largest = MAX(largest, cost(runs, n));
        merged += cost(runs, n++);
    }
    return n;
}
