#include <math.h>
#include <stdio.h>
#include <string.h>

#include "job.h"

static throng_solver *searched(throng_solver *solver, const char *checkpoint)
{
    if (checkpoint)
        expect_ok(throng_solver_set_checkpoint(solver, checkpoint, 0));
    expect_ok(throng_mpi_run(solver, MPI_COMM_WORLD));
    return solver;
}

static void expect_same_and_free(throng_solver *one, throng_solver *other, int subject)
{
    expect_same_results(one, other, subject_dim(subject));
    throng_solver_free(other);
}

void islands_repeat_and_resume(void)
{
    for (int subject = 0; subject < subject_count(); subject++) {
        throng_solver *first = searched(subject_solver(subject, "migration=3"), NULL);
        expect_true_values(first);
        for (int i = 0; i < job.count; i++) {
            const throng_result *run = throng_solver_run_result(first, i);
            expect(run->stop == THRONG_STOP_FINISHED ? run->evaluations < 1501
                                                     : run->evaluations == 1501);
        }
        const char *path = fresh_path();
        for (int again = 0; again < 2; again++) /* the second is from the last checkpoint */
            expect_same_and_free(first, searched(subject_solver(subject, "migration=3"), path),
                                 subject);
        throng_solver_free(first);
        if (strcmp(job.backend, "cpu") != 0 && subject > 0)
            continue;

        /* Islands that never trade are a batch of runs. */
        char runs[32];
        snprintf(runs, sizeof runs, "runs=%d", job.count);
        throng_solver *batch = subject_solver(subject, runs);
        expect_ok(throng_solver_run(batch));
        expect_same_and_free(batch, searched(subject_solver(subject, "migration=1e9"), NULL),
                             subject);
        throng_solver_free(batch);
    }

    /* A swarm does not plan by its budget, so one that is taken further is as if unbroken. */
    const char *path = fresh_path();
    throng_solver_free(searched(subject_solver(0, "migration=4 evals=333"), path));
    throng_solver *further = searched(subject_solver(0, "migration=4"), path);
    expect_same_and_free(further, searched(subject_solver(0, "migration=4"), NULL), 0);
    throng_solver_free(further);
}

/* ---- Migrants ---- */

enum { DIM = 3, SWARM = 5, EPOCH = 4, EPOCHS = 12, CALLS = SWARM * EPOCH * EPOCHS };

static throng_problem *problem_of(throng_callback callback, void *user)
{
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create(job.context, DIM, &problem));
    expect_ok(throng_problem_set_box(problem, -5, 5));
    expect_ok(throng_problem_set_callback(problem, callback, user, 0));
    return problem;
}

static double squared_distance(const double *x)
{
    return (x[0] - 3) * (x[0] - 3) + (x[1] + 2) * (x[1] + 2) + (x[2] - 1) * (x[2] - 1);
}

typedef struct diary {
    double points[CALLS][DIM];
    int count;
} diary;

static double noted_bowl(const double *x, int dim, void *user)
{
    diary *own = user;
    memcpy(own->points[own->count++], x, (size_t)dim * sizeof *x);
    return squared_distance(x);
}

static const double *best_of(const diary *own, int count)
{
    const double *best = own->points[0];
    for (int i = 1; i < count; i++)
        best = squared_distance(own->points[i]) < squared_distance(best) ? own->points[i] : best;
    return best;
}

void a_migrant_is_the_best_of_the_island_before(void)
{
    static diary own, before;
    throng_solver_free(searched(
        solver_for(problem_of(noted_bowl, &own), "pso", "population=5 migration=4 evals=240"),
        NULL));
    expect(own.count == CALLS);
    MPI_Sendrecv(&own, sizeof own, MPI_BYTE, (job.rank + 1) % job.count, 0, &before, sizeof before,
                 MPI_BYTE, (job.rank + job.count - 1) % job.count, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    int migrants = 0;
    for (int made = SWARM * EPOCH; made < CALLS; made += SWARM * EPOCH) {
        const double *offered = best_of(&before, made);
        if (squared_distance(offered) < squared_distance(best_of(&own, made))) {
            for (int d = 0; d < DIM; d++)
                expect(own.points[made][d] == offered[d]);
            migrants++;
        }
    }
    expect(total_over_ranks(migrants) > 5);
}

/* Rank 0 has a bowl whose bottom is beside the needle's tip. The others see nothing until they are
 * in the needle, which takes up four millionths of the box. */
static double needle_with_slopes(const double *x, int dim, double *gradient, void *user)
{
    (void)dim, (void)user;
    const double moved[DIM] = {x[0] + (job.rank == 0 ? 0.07 : 0), x[1], x[2]};
    const double tip[DIM] = {3, -2, 1};
    const bool is_seen = job.rank == 0 || squared_distance(x) < 0.01;
    for (int d = 0; d < DIM; d++)
        gradient[d] = is_seen ? 2 * (moved[d] - tip[d]) : 0;
    return is_seen ? squared_distance(moved) : 100;
}

static double needle(const double *x, int dim, void *user)
{
    double gradient[DIM];
    return needle_with_slopes(x, dim, gradient, user);
}

void methods_go_on_from_a_migrant(void)
{
    static const char *const methods[] = {"auto", "cmaes", "de",      "pso",
                                          "aco",  "tabu",  "pattern", "hopping"};
    for (int i = 0; i < COUNT_OF(methods); i++) {
        throng_problem *problem = problem_of(needle, NULL);
        const bool hops = strcmp(methods[i], "hopping") == 0;
        if (hops)
            expect_ok(throng_problem_set_gradient(problem, needle_with_slopes, NULL));
        /* CMA-ES takes a short step toward each migrant, and a walker needs time to descend. */
        const char *options = hops ? "migration=20 evals=6000" : "migration=2 evals=6000";
        throng_solver *solver = searched(solver_for(problem, methods[i], options), NULL);
        expect(throng_solver_run_result(solver, 1)->best_value < 1e-4);
        throng_solver_free(solver);
    }
}

void a_target_ends_all_islands(void)
{
    throng_solver *solver = searched(subject_solver(0, "migration=5 target=10 evals=1e9"), NULL);
    expect(throng_solver_result(solver)->stop == THRONG_STOP_TARGET);
    const int64_t last_epoch = (throng_solver_result(solver)->generations + 4) / 5;
    for (int i = 0; i < job.count; i++) {
        const throng_result *run = throng_solver_run_result(solver, i);
        expect(run->stop == (run->best_value <= 10 ? THRONG_STOP_TARGET : THRONG_STOP_FINISHED));
        expect((run->generations + 4) / 5 == last_epoch);
    }
    throng_solver_free(solver);
}
