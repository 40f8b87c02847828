#include <stdio.h>

#include <throng/mpi.h>

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    if (throng_context_create(&context) != THRONG_OK ||
        throng_problem_create_named(context, "branin", 0, &problem) != THRONG_OK ||
        throng_solver_create(problem, NULL, &solver) != THRONG_OK ||
        throng_mpi_run(solver, MPI_COMM_WORLD) != THRONG_OK)
        fprintf(stderr, "%s\n", throng_last_error());
    else
        printf("best %.3f\n", throng_solver_result(solver)->best_value);
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return MPI_Finalize();
}
