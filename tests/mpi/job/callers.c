/* What callers can do to a search: fail it, stop it, misuse it, and choose its ranks. */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "job.h"

enum { DIM = 3 };

typedef enum mishap { NOTHING, FAILS, STOPS } mishap;

typedef struct fickle {
    mishap mishap;
    int rows_left; /* before it */
    throng_solver *solver;
} fickle;

static int fickle_ripples(const double *points, int64_t count, int dim, double *values, void *user)
{
    fickle *own = user;
    const bool is_due = own->mishap != NOTHING && (own->rows_left -= (int)count) < 0;
    if (is_due && own->mishap == STOPS)
        throng_solver_request_stop(own->solver);
    for (int64_t row = 0; row < count; row++) {
        values[row] = 0;
        for (int d = 0; d < dim; d++)
            values[row] += fabs(points[row * dim + d]) - cos(4 * points[row * dim + d]);
    }
    if (own->mishap != NOTHING)
        usleep(200); /* so that no rank does it all */
    return is_due && own->mishap == FAILS ? 7 : 0;
}

static throng_solver *fickle_solver(fickle *own, double upper, const char *options)
{
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create(job.context, DIM, &problem));
    expect_ok(throng_problem_set_box(problem, -5, upper));
    expect_ok(throng_problem_set_batch_callback(problem, fickle_ripples, own, 0));
    return own->solver = solver_for(problem, "pso", options);
}

static void break_and_resume(const char *way, mishap what, int culprit)
{
    const char *path = fresh_path();
    fickle own = {job.rank == culprit ? what : STOPS, job.rank == culprit ? 100 : 1 << 30, NULL};
    throng_solver *broken = fickle_solver(&own, 5, way);
    job.subject = way;
    expect_ok(throng_solver_set_checkpoint(broken, path, 0.002));
    expect(throng_mpi_run(broken, MPI_COMM_WORLD) ==
           (what == FAILS ? THRONG_ERROR_CALLBACK : THRONG_OK));
    char blamed[32];
    snprintf(blamed, sizeof blamed, "on rank %d: ", culprit);
    expect(what == STOPS || (strstr(throng_last_error(), "the batch callback returned 7") &&
                             (culprit == 0 || strstr(throng_last_error(), blamed))));
    const throng_result *so_far = throng_solver_result(broken);
    expect(so_far && so_far->best_point);
    expect(so_far->stop == (what == FAILS ? THRONG_STOP_FAILED : THRONG_STOP_REQUESTED));
    const throng_result *run = NULL;
    for (int i = 0; (run = throng_solver_run_result(broken, i)); i++)
        expect(run->stop != THRONG_STOP_TIME);

    fickle steady = {NOTHING, 0, NULL};
    throng_solver *resumed = fickle_solver(&steady, 5, way);
    throng_solver *unbroken = fickle_solver(&steady, 5, way);
    job.subject = way;
    expect_ok(throng_solver_set_checkpoint(resumed, path, 0));
    expect_ok(throng_mpi_run(resumed, MPI_COMM_WORLD));
    expect_ok(throng_mpi_run(unbroken, MPI_COMM_WORLD));
    expect_same_results(resumed, unbroken, DIM);
    expect(so_far->evaluations < throng_solver_result(unbroken)->evaluations);
    throng_solver_free(broken);
    throng_solver_free(resumed);
    throng_solver_free(unbroken);
}

void failures_and_stops_end_all_ranks_and_resume(void)
{
    static const char *const ways[] = {"population=8 runs=9 evals=800", "population=8 migration=5",
                                       "population=8 spread=evaluations evals=3000"};
    for (int way = 0; way < COUNT_OF(ways); way++)
        for (mishap what = FAILS; what <= STOPS; what++) {
            break_and_resume(ways[way], what, 0);
            break_and_resume(ways[way], what, job.count - 1);
        }
}

static void expect_refusal(throng_solver *solver, throng_status status, const char *part_of_message)
{
    job.subject = part_of_message;
    expect(throng_mpi_run(solver, MPI_COMM_WORLD) == status &&
           strstr(throng_last_error(), part_of_message));
    throng_solver_free(solver);
}

void misuse_is_refused_on_all_ranks(void)
{
    const throng_status refused = THRONG_ERROR_INPUT;
    fickle own = {NOTHING, 0, NULL};
    expect(throng_mpi_run(NULL, MPI_COMM_NULL) == refused);
    for (int odd = 0; odd < job.count; odd++)
        expect_refusal(job.rank == odd ? NULL : subject_solver(0, ""), refused, "needs a solver");
    expect_refusal(subject_solver(job.rank == 1, ""), refused, "on rank 1: the solver is cmaes");
    expect_refusal(fickle_solver(&own, job.rank == 2 ? 6 : 5, ""), refused,
                   "on rank 2: the problem differs from rank 0's: a variable's range");
    expect_refusal(subject_solver(0, "spread=runs migration=9"), refused, "no effect");
    expect_refusal(subject_solver(0, "spread=islands runs=7"), refused, "one island");

    throng_solver *solver = subject_solver(0, "spread=islands");
    expect(throng_solver_run(solver) == refused && strstr(throng_last_error(), "throng_mpi_run"));
    expect_ok(throng_solver_set_checkpoint(solver, "/proc/absent/checkpoint", 0));
    expect(throng_mpi_run(solver, MPI_COMM_WORLD) == THRONG_ERROR_FILE &&
           !throng_solver_result(solver));
    const char *path = fresh_path();
    expect_ok(throng_solver_set_checkpoint(solver, path, 0));
    expect_ok(throng_mpi_run(solver, MPI_COMM_WORLD));
    expect(throng_solver_set(solver, "seed", "1") == THRONG_ERROR_ORDER);
    expect_ok(throng_solver_step(solver));
    expect_refusal(solver, THRONG_ERROR_ORDER, "has not begun");

    solver = subject_solver(0, "migration=7");
    expect_ok(throng_solver_set_checkpoint(solver, path, 0));
    expect_refusal(solver, refused, "it has 'migration: 200'");
}

/* A message of the caller's own, with any tag, waits on the same communicator meanwhile. */
void groups_of_ranks_search_apart(void)
{
    MPI_Comm group = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, job.rank % 2, 0, &group);
    int received = -1;
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, group, &request);
    const char *options = job.rank % 2 ? "runs=3 seed=1" : "runs=5 seed=2";
    throng_solver *spread = subject_solver(0, options);
    throng_solver *plain = subject_solver(0, options);
    expect_ok(throng_mpi_run(spread, group));
    expect_ok(throng_solver_run(plain));
    expect_same_results(spread, plain, subject_dim(0));
    MPI_Send(&job.rank, 1, MPI_INT, job.rank / 2, 0, group);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect(received == job.rank);
    throng_solver_free(spread);
    throng_solver_free(plain);
    MPI_Comm_free(&group);
}

void ranks_take_devices_in_turn(void)
{
    expect_ok(throng_context_load_plugin(job.context, job.plugin));
    static const char *const choices[] = {"backend=cards", "backend=cards device=0"};
    for (int choice = 0; choice < COUNT_OF(choices); choice++) {
        throng_solver *solver = subject_solver(0, choices[choice]);
        expect_ok(throng_mpi_run(solver, MPI_COMM_WORLD));
        for (int rank = 0; rank < job.count; rank++)
            expect(strcmp(throng_solver_run_result(solver, rank)->device,
                          choice == 0 && rank % 2 ? "card 1" : "card 0") == 0);
        throng_solver_free(solver);
    }
    expect_refusal(subject_solver(0, job.rank == 1 ? "backend=cards device=2" : "backend=cards"),
                   THRONG_ERROR_UNAVAILABLE, "on rank 1: there is no card 2");
}
