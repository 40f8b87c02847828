#include "slopes.h"

double valley(const double *x, int dim, double *gradient, void *user)
{
    (void)user;
    double sum = 0;
    for (int i = 0; i < dim; i++) {
        const double ahead = i + 1 < dim ? x[i + 1] - x[i] * x[i] : 0;
        const double behind = i > 0 ? x[i] - x[i - 1] * x[i - 1] : 0;
        sum += 100 * ahead * ahead + (x[i] - 1) * (x[i] - 1);
        if (gradient)
            gradient[i] = 200 * behind - 400 * ahead * x[i] + 2 * (x[i] - 1);
    }
    return sum;
}

#define TERM                                                                                       \
    " { const double ahead = i + 1 < n ? x[i + 1] - x[i] * x[i] : 0;\n"                            \
    "   const double behind = i > 0 ? x[i] - x[i - 1] * x[i - 1] : 0;\n"                           \
    "   sum += 100 * ahead * ahead + (x[i] - 1) * (x[i] - 1);\n"                                   \
    "   if (g) g[i] = 200 * behind - 400 * ahead * x[i] + 2 * (x[i] - 1); }\n return sum; }\n"

static const char plain_source[] =
    "double objective_gradient(const double *x, int n, double *g) { double sum = 0;\n"
    " for (int i = 0; i < n; i++)" TERM
    "double objective(const double *x, int n) { return objective_gradient(x, n, 0); }\n";

static const char long_source[] =
    "#include <throng/objective.h>\n"
    "throng_real objective_gradient(const throng_real *x, int n, const throng_data *data,\n"
    " throng_real *g) { throng_real sum = 0; THRONG_TEAM_SUM (sum, i, n)" TERM
    "throng_real objective(const throng_real *x, int n, const throng_data *data)\n"
    "{ return objective_gradient(x, n, data, 0); }\n";

typedef struct function_and_user {
    throng_gradient_callback function;
    void *user;
} function_and_user;

static double value_alone(const double *x, int dim, void *subject)
{
    const function_and_user *own = subject;
    double unused[1024];
    return own->function(x, dim, unused, own->user);
}

throng_problem *sloped_problem(int dim, throng_gradient_callback function, void *user)
{
    function_and_user *own = lasting(1, sizeof *own);
    *own = (function_and_user){function, user};
    throng_problem *problem = box_problem(dim);
    assert_ok(
        throng_problem_set_callback(problem, value_alone, own, user ? 0 : THRONG_THREAD_SAFE));
    assert_ok(throng_problem_set_gradient(problem, function, user));
    return problem;
}

static int valleys(const double *points, int64_t count, int dim, double *values, void *user)
{
    for (int64_t row = 0; row < count; row++)
        values[row] = valley(points + row * dim, dim, NULL, user);
    return 0;
}

throng_problem *valley_problem(int dim, slope_form form)
{
    if (form >= BY_PLAIN_SOURCE)
        return source_problem(dim, form == BY_PLAIN_SOURCE ? plain_source : long_source);
    throng_problem *problem = sloped_problem(dim, valley, NULL);
    if (form == BY_BATCH) {
        assert_ok(throng_problem_set_batch_callback(problem, valleys, NULL, 0));
        assert_ok(throng_problem_set_gradient(problem, valley, NULL));
    }
    return problem;
}

throng_solver *solver_here(throng_problem *problem, const char *method, const char *options)
{
    return solver_with(problem, method, text("backend=%s %s", test_backend(), options));
}
