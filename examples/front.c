/* Two objectives from C: a cone that holds much, and takes little paper. */
#include <math.h>
#include <stdio.h>

#include <throng/throng.h>

/* x is the radius and the height, in cm. */
static void cone(const double *x, int dim, double *values, double *constraints, void *user)
{
    (void)dim, (void)user;
    values[0] = M_PI * x[0] * hypot(x[0], x[1]);
    values[1] = M_PI * x[0] * x[0] * x[1] / 3;
    constraints[0] = 100 - values[1]; /* it holds at least 100 ml */
}

static void print_point(const char *title, const throng_result *result, int row)
{
    const double *x = result->front_points + 2 * row, *values = result->front_values + 2 * row;
    printf("%s: %.0f cm2 hold %.0f ml, with radius %.1f and height %.1f\n", title, values[0],
           values[1], x[0], x[1]);
}

int main(void)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    const throng_result *result = NULL;
    const int failed = throng_context_create(&context) ||
                       throng_problem_create(context, 2, &problem) ||
                       throng_problem_set_box(problem, 1, 10) ||
                       throng_problem_set_objectives_callback(problem, cone, NULL, 0) ||
                       throng_problem_set_objective_count(problem, 2) ||
                       throng_problem_set_constraints(problem, 1, 0) ||
                       throng_problem_describe_objective(problem, 0, "paper", 0) ||
                       throng_problem_describe_objective(problem, 1, "volume", 1) ||
                       throng_solver_create(problem, NULL, &solver) || throng_solver_run(solver) ||
                       !(result = throng_solver_result(solver));
    if (failed) {
        fprintf(stderr, "%s\n", throng_last_error());
    } else {
        print_point("smallest", result, 0);
        print_point("knee", result, result->knee);
        print_point("largest", result, result->front_size - 1);
    }

    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return failed;
}
