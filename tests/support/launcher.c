#include "launcher.h"

#include <stdlib.h>

void allow_mpirun(void)
{
    static const char *const settings[][2] = {
        {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
        {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
        {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
        {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
        /* Tests side by side would all be bound to the first cores, and spin there. */
        {"OMPI_MCA_hwloc_base_binding_policy", "none"},
        {"OMPI_MCA_mpi_yield_when_idle", "1"},
        {"OMPI_MCA_odls_base_sigkill_timeout", "0"}, /* or each failed job takes two seconds more */
        /* Looking for networks takes most of a short job's time. */
        {"OMPI_MCA_pml", "ob1"},
        {"OMPI_MCA_btl", "self,vader"},
        /* MPI leaks, from modules that it has unloaded by then, so no suppression can name them. */
        {"LSAN_OPTIONS", "detect_leaks=0"}};
    for (int i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], 0);
    /* Jobs that start together race for one session folder. */
    setenv("OMPI_MCA_orte_tmpdir_base", scratch_path(""), 1);
}

void add_mpi_test(void (*add)(const TTest *test, int count), const TTest *test, int count)
{
    add_data_test(add, build_path("bin/throng-mpi"), test, count);
}
