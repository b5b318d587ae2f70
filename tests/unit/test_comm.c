#include "unit.h"

#include "comm/descriptors.h"
#include "comm/launch.h"
#include "comm/mca.h"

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
    CU_ASSERT(mpirun.size == 16 && mpirun.rank == 5 && mpirun.has_pmi && mpirun.node_size == 4);
    MpwcLaunch srun = detect("SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2 SLURM_STEP_TASKS_PER_NODE=4");
    CU_ASSERT(srun.size == 4 && srun.rank == 2 && !srun.has_pmi && srun.node_size == 4);
    CU_ASSERT_EQUAL(detect("SLURM_STEP_NUM_TASKS=4 SLURM_STEP_TASKS_PER_NODE=2(x2)").node_size, 0);
}

static void every_launcher_starts_mpi(void)
{
    const char *const second_of_four[] = {
        "MV2_COMM_WORLD_SIZE=4 MV2_COMM_WORLD_RANK=1 PMI_ID=1",
        "PMI_PORT=host:1 PMI_ID=1 MPI_LOCALNRANKS=1 SLURM_STEP_NUM_TASKS=1",
        "PMI_SIZE=4 PMI_RANK=1 MPI_LOCALNRANKS=4",
        "FLUX_JOB_SIZE=4 FLUX_TASK_RANK=1 PMIX_RANK=1 SLURM_STEP_NUM_TASKS=1",
        "PALS_RANKID=1 PALS_LOCAL_SIZE=1",
        "PRTE_LAUNCHED=1 PMIX_RANK=1 SLURM_STEP_NUM_TASKS=1",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(second_of_four); i++) {
        MpwcLaunch launch = detect(second_of_four[i]);
        CU_ASSERT(launch.rank == 1 && launch.has_pmi && (launch.size == 4 || launch.size == 0));
        CU_ASSERT(mpwc_launch_check_size(&launch, 4, NULL));
        CU_ASSERT(!mpwc_launch_check_size(&launch, 1, NULL));
    }
}

static void an_outer_steps_pmi_does_not_count(void)
{
#define STEP "SLURM_STEP_NUM_TASKS=4 SLURM_STEP_ID=1 "
    CU_ASSERT(detect(STEP "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.1").has_pmi);
    CU_ASSERT(!detect(STEP "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7.0").has_pmi);
    MpwcLaunch launch = detect(STEP "PMI_SIZE=1 PMI_RANK=0 PMI_FD=999");
    CU_ASSERT(launch.size == 4 && !launch.has_pmi);
}

static void one_copy_speaks(void)
{
    for (uint32_t node_size = 1; node_size <= 2; node_size++) {
        unsigned speakers = 0;
        for (uint32_t rank = 0; rank < 4; rank++) {
            MpwcLaunch launch = {.rank = rank, .node_size = node_size};
            speakers +=
                !mpwc_launch_check_size(&launch, 1, NULL) && mpwc_launch_is_speaker(&launch);
        }
        CU_ASSERT_EQUAL(speakers, 1);
    }
}

static void names_of_descriptors(void)
{
    CU_ASSERT_EQUAL(mpwc_descriptor_named("/dev/stdin"), 0);
    CU_ASSERT_EQUAL(mpwc_descriptor_named("/proc/self/./fd/63"), 63);
    CU_ASSERT_EQUAL(mpwc_descriptor_named("/dev/fd/3/file"), INT_MAX);
    CU_ASSERT_EQUAL(mpwc_descriptor_named("/dev/fd0"), -1);
    CU_ASSERT_EQUAL(mpwc_descriptor_named("dev/fd/3"), -1);
}

static void only_a_choice_of_transport_is_yielded_to(void)
{
    CU_ASSERT(mpwc_mca_text_leaves_transport_open(
        "# pml = ucx\nbtl = ^uct,ofi # not sm\nbtl_tcp_if_include = ib0\n"));
    const char *const choices[] = {"pml=ucx", "\tmtl = psm2 # ^ofi", "btl = ^vader",
                                   "pml = ^ob1\r\n", "--mca pml cm"};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        CU_ASSERT(!mpwc_mca_text_leaves_transport_open(choices[i]));
}

CU_TestInfo comm_tests[] = {
    TEST(the_innermost_launcher_counts),
    TEST(every_launcher_starts_mpi),
    TEST(an_outer_steps_pmi_does_not_count),
    TEST(one_copy_speaks),
    TEST(names_of_descriptors),
    TEST(only_a_choice_of_transport_is_yielded_to),
    CU_TEST_INFO_NULL,
};
