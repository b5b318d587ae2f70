#include "unit.h"

#include "comm/launch.h"

#include <unistd.h>

static MpwcLaunch detect(const char *variables)
{
    g_auto(GStrv) fake = g_strsplit(variables, " ", 0);
    char **real = environ;
    environ = fake;
    MpwcLaunch launch = mpwc_launch_detect();
    environ = real;
    return launch;
}

static void the_innermost_launcher_counts(void)
{
    CU_ASSERT_EQUAL(detect("SLURM_NTASKS=16 SLURM_PROCID=0").size, 1);
    CU_ASSERT_EQUAL(detect("PMIX_RANK=3").size, 0);
    MpwcLaunch mpirun = detect("SLURM_STEP_NUM_TASKS=3 OMPI_COMM_WORLD_SIZE=16 "
                               "OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_LOCAL_SIZE=4");
    CU_ASSERT(mpirun.size == 16 && mpirun.rank == 5 && mpirun.has_pmi && !mpirun.one_node);
    MpwcLaunch srun = detect("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2 SLURM_STEP_TASKS_PER_NODE=4");
    CU_ASSERT(srun.size == 4 && srun.rank == 2 && !srun.has_pmi && srun.one_node);
    CU_ASSERT(!detect("SLURM_STEP_NUM_TASKS=4 SLURM_STEP_TASKS_PER_NODE=2(x2)").one_node);
}

CU_TestInfo comm_tests[] = {TEST(the_innermost_launcher_counts), CU_TEST_INFO_NULL};
