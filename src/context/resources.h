/* How much memory a rank may use, what each stage gets of it, and where counts spill. */
#pragma once

#include "cli/options.h"

typedef struct {
    size_t table, sorter; /* the budgets of the combiner and of the reducer */
    size_t outbox;        /* for each other rank, in a round */
    size_t block;         /* of input */
    size_t sharing;       /* text on its way to other ranks */
    size_t relay;         /* lines on their way to a writer, from all ranks of its team */
    size_t sketch;        /* in the table's place; the same on every rank */
    size_t forced_sketch; /* for tests: if not 0, its size, and it is used whether it pays or not */
} MpwcBudgets;

/* The least limit of this process's cgroups and their parents, or UINT64_MAX. `root` is "/" but in
 * tests. */
uint64_t mpwc_cgroup_limit(const char *root);

/* A safe share of what the cgroup, Slurm, the node and ulimit allow. */
size_t mpwc_default_memory(uint32_t node_ranks);

/* `least_memory` is the least budget of any rank. For tests, MPWC_SIZES=table=N,block=N and so on
 * overrides any of the shares. */
MPWC_CHECKED bool mpwc_budgets_init(MpwcBudgets *budgets, size_t memory, size_t least_memory,
                                    uint32_t ranks, GError **error);

/* --temp-dir, after checking it; or else the first that is on disk of TMPDIR, OUTPUT's parent,
 * /var/tmp, /tmp and the working directory. */
MPWC_CHECKED char *mpwc_choose_temp_dir(const MpwcOptions *options, GError **error);
