#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"

job_setting job = {.subject = ""};

void give_up(const char *file, int line, const char *what)
{
    fprintf(stderr, "%s:%d: rank %d of %d, %s: expected %s; last error: %s\n", file, line, job.rank,
            job.count, job.subject, what, throng_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

double total_over_ranks(double own)
{
    double total = 0;
    MPI_Allreduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

const char *fresh_path(void)
{
    static char path[4096];
    static int made;
    snprintf(path, sizeof path, "%s/checkpoint-%d", job.folder, made++);
    return path;
}

static const struct {
    const char *name;
    void (*run)(void);
} cases[] = {{"runs", dealt_runs_are_those_of_one_solver},
             {"farm", farmed_searches_are_those_of_one_solver},
             {"shares", every_rank_works_and_the_budget_is_exact},
             {"islands", islands_repeat_and_resume},
             {"migrants", a_migrant_is_the_best_of_the_island_before},
             {"migrants", methods_go_on_from_a_migrant},
             {"migrants", a_target_ends_all_islands},
             {"failures", failures_and_stops_end_all_ranks_and_resume},
             {"callers", misuse_is_refused_on_all_ranks},
             {"callers", groups_of_ranks_search_apart},
             {"callers", ranks_take_devices_in_turn}};

int main(int argc, char **argv)
{
    const bool is_too_early = throng_mpi_run(NULL, MPI_COMM_WORLD) == THRONG_ERROR_INPUT &&
                              strstr(throng_last_error(), "MPI_Init");
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.count);
    expect(is_too_early && argc == 5);
    job.backend = argv[2];
    job.folder = argv[3];
    job.plugin = argv[4];
    expect_ok(throng_context_create(&job.context));
    int ran = 0;
    for (int i = 0; i < COUNT_OF(cases); i++)
        if (strcmp(cases[i].name, argv[1]) == 0) {
            cases[i].run();
            ran++;
        }
    expect(ran > 0);
    throng_context_free(job.context);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
