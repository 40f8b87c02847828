/* Dealt runs and farmed evaluations, against one solver's own search. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "job.h"

static void expect_as_alone(int subject, const char *on_ranks, const char *alone)
{
    throng_solver *spread = subject_solver(subject, on_ranks);
    throng_solver *plain = subject_solver(subject, alone);
    expect_ok(throng_mpi_run(spread, MPI_COMM_WORLD));
    expect_ok(throng_solver_run(plain));
    expect_same_results(spread, plain, subject_dim(subject));
    expect(throng_solver_done(spread) && throng_solver_result(spread)->ranks == job.count);
    expect(throng_solver_result(plain)->ranks == 0);
    throng_solver_free(spread);
    throng_solver_free(plain);
}

void dealt_runs_are_those_of_one_solver(void)
{
    const char *options = "runs=4 first_run=3 seed=5 evals=501";
    for (int subject = 0; subject < subject_count(); subject++)
        expect_as_alone(subject, options, options);
    if (strcmp(job.backend, "cpu") == 0) /* in blocks, of which the last is short */
        expect_as_alone(0, "runs=203 evals=40", "runs=203 evals=40");
}

void farmed_searches_are_those_of_one_solver(void)
{
    for (int subject = 0; subject < subject_count(); subject++)
        expect_as_alone(subject, "spread=evaluations runs=2 evals=301",
                        "schedule=split runs=2 evals=301");
}

static double counted_bowl(const double *x, int dim, void *calls)
{
    (void)dim;
    ++*(int *)calls;
    usleep(100);
    return x[0] * x[0] + x[1] * x[1];
}

static int count_report(const throng_result *summary, void *reports)
{
    ((int *)reports)[summary->stop != THRONG_STOP_NONE]++;
    return 0;
}

void every_rank_works_and_the_budget_is_exact(void)
{
    static const char *const ways[] = {"runs=12 evals=50", "spread=evaluations evals=601",
                                       "migration=2 evals=150"};
    const int budgets[] = {600, 601, 150 * job.count};
    for (int way = 0; way < COUNT_OF(ways); way++) {
        int calls = 0;
        int reports[2] = {0};
        throng_problem *problem = NULL;
        expect_ok(throng_problem_create(job.context, 2, &problem));
        expect_ok(throng_problem_set_box(problem, -1, 1));
        expect_ok(throng_problem_set_callback(problem, counted_bowl, &calls, 0));
        /* Only rank 0's options and start count. */
        throng_solver *solver = solver_for(problem, "pso", job.rank == 0 ? ways[way] : "evals=7");
        expect_ok(throng_solver_set(solver, "population", "16"));
        expect_ok(throng_solver_set_start(solver, (double[]){0, job.rank > 0}));
        expect_ok(throng_solver_set_progress(solver, count_report, reports, 0));
        expect_ok(throng_mpi_run(solver, MPI_COMM_WORLD));
        expect(calls > 0 && total_over_ranks(calls) == budgets[way]);
        expect(throng_solver_result(solver)->evaluations == budgets[way]);
        for (int run = 0; throng_solver_run_result(solver, run); run++)
            expect(throng_solver_run_result(solver, run)->best_value == 0);
        expect(job.rank == 0 ? reports[0] > 0 && reports[1] > 0 : reports[0] + reports[1] == 0);
        throng_solver_free(solver);
    }
}
