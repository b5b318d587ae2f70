#include "unit.h"

#include "context/resources.h"
#include "summary/outcome.h"

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(scratch_directory(), name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    CU_ASSERT(g_mkdir_with_parents(parent, 0700) == 0 && g_file_set_contents(path, text, -1, NULL));
}

static void the_least_cgroup_limit_counts(void)
{
    CU_ASSERT_EQUAL(mpwc_cgroup_limit(scratch_directory()), UINT64_MAX);
    put("proc/self/cgroup", "4:cpu,memory:/slurm/job\n0::/job/step/task\n");
    put("sys/fs/cgroup/job/step/task/memory.max", "max\n");
    put("sys/fs/cgroup/job/step/memory.max", "9000\n");
    put("sys/fs/cgroup/job/memory.max", "5000\n");
    CU_ASSERT_EQUAL(mpwc_cgroup_limit(scratch_directory()), 5000);
    put("sys/fs/cgroup/cpu,memory/slurm/memory.limit_in_bytes", "4000\n");
    CU_ASSERT_EQUAL(mpwc_cgroup_limit(scratch_directory()), 4000);
}

static void spills_avoid_memory_file_systems(void)
{
    g_autofree char *output = g_build_filename(scratch_directory(), "new", "out/", NULL);
    g_autofree char *before = g_strdup(g_getenv("TMPDIR"));
    g_setenv("TMPDIR", "/dev/shm", TRUE);
    g_autofree char *chosen = mpwc_choose_temp_dir(&(MpwcOptions){.output = output}, NULL);
    CU_ASSERT_STRING_EQUAL(chosen, scratch_directory());
    if (before != NULL)
        g_setenv("TMPDIR", before, TRUE);
    else
        g_unsetenv("TMPDIR");
}

/* Each of three ranks spends a second as its row says, times `scale`. */
static bool has_verdict(const double seconds[3][MPWC_TIMES], double scale, const char *expected)
{
    MpwcRankOutcome ranks[] = {{.host = "a"}, {.host = "b"}, {.host = "c"}};
    for (size_t rank = 0; rank < G_N_ELEMENTS(ranks); rank++) {
        for (MpwcTime phase = 0; phase < MPWC_TIMES; phase++)
            ranks[rank].figures.seconds[phase] = scale * seconds[rank][phase];
    }
    g_autofree char *verdict =
        mpwc_outcome_verdict(&(MpwcOutcome){.seconds = scale, .ranks = ranks, .n_ranks = 3});
    return g_strcmp0(verdict, expected) == 0;
}

static void only_a_clear_cause_of_the_time_is_named(void)
{
    static const double even[3][MPWC_TIMES] = {
        {0, .5, .2, .3}, {0, .5, .2, .3}, {0, .4, .2, .2, .2}};
    static const double counting[3][MPWC_TIMES] = {{.1, .9}, {.1, .8, 0, 0, .1}, {.1, .7, .2}};
    static const double one[3][MPWC_TIMES] = {
        {0, .2, 0, 0, .8}, {0, .2, .1, .7}, {0, .4, 0, 0, .6}};
    static const double two[3][MPWC_TIMES] = {
        {0, .5, 0, .5}, {0, .1, 0, 0, .9}, {0, .5, 0, .4, .1}};
    CU_ASSERT(has_verdict(even, 10, NULL));
    CU_ASSERT(has_verdict(counting, 10, "reading and counting took 80% of the time"));
    CU_ASSERT(has_verdict(counting, 0.1, NULL));
    CU_ASSERT(has_verdict(one, 10,
                          "rank 1 on b set the time, with 10.00 s of work, chiefly sorting and "
                          "writing, where the others averaged 3.00 s"));
    CU_ASSERT(has_verdict(two, 10, NULL));
}

CU_TestInfo job_tests[] = {TEST(only_a_clear_cause_of_the_time_is_named),
                           TEST(the_least_cgroup_limit_counts),
                           TEST(spills_avoid_memory_file_systems), CU_TEST_INFO_NULL};
