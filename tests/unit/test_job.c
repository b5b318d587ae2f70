#include "unit.h"

#include "job/resources.h"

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

CU_TestInfo job_tests[] = {TEST(the_least_cgroup_limit_counts),
                           TEST(spills_avoid_memory_file_systems), CU_TEST_INFO_NULL};
