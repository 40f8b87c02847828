/* One search as islands, one on each rank.
 *
 *     mpicc islands.c $(pkg-config --cflags --libs throng-mpi) -lm -o islands
 *     mpirun -n 4 ./islands
 */
#include <math.h>
#include <stdio.h>

#include <throng/mpi.h>

static double griewank(const double *x, int n)
{
    double sum = 0;
    double product = 1;
    for (int i = 0; i < n; i++) {
        sum += x[i] * x[i] / 4000;
        product *= cos(x[i] / sqrt(i + 1));
    }
    return sum - product + 1;
}

static throng_status pose(throng_context *context, throng_solver **solver)
{
    throng_problem *problem = NULL;
    throng_status status = throng_problem_create(context, 10, &problem);
    if (status == THRONG_OK)
        status = throng_problem_set_box(problem, -600, 600);
    if (status == THRONG_OK)
        status = throng_problem_set_function(problem, griewank, THRONG_THREAD_SAFE);
    if (status == THRONG_OK)
        status = throng_solver_create(problem, NULL, solver);
    throng_problem_free(problem);
    return status == THRONG_OK ? throng_solver_set(*solver, "spread", "islands") : status;
}

int main(int argc, char **argv)
{
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    throng_context *context = NULL;
    throng_solver *solver = NULL;
    if (throng_context_create(&context) != THRONG_OK || pose(context, &solver) != THRONG_OK) {
        fprintf(stderr, "rank %d: %s\n", rank, throng_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    const throng_status status = throng_mpi_run(solver, MPI_COMM_WORLD);
    if (rank == 0 && status == THRONG_OK)
        printf("%d islands found %g\n", throng_solver_result(solver)->ranks,
               throng_solver_result(solver)->best_value);
    else if (rank == 0)
        fprintf(stderr, "%s\n", throng_last_error());
    throng_solver_free(solver);
    throng_context_free(context);
    MPI_Finalize();
    return status != THRONG_OK;
}
