#include "solving.h"

#include <stdlib.h>

#include "harness.h"

enum { MAX_OBJECTS = 256 };

static throng_context *context;
static throng_problem *problems[MAX_OBJECTS];
static throng_solver *solvers[MAX_OBJECTS];
static int problem_count, solver_count;

/* So that the leak checker sees whatever the library fails to free. */
static void free_everything(void)
{
    throng_context_free(context);
    context = NULL;
    for (int i = 0; i < MAX_OBJECTS; i++) {
        throng_problem_free(problems[i]);
        throng_solver_free(solvers[i]);
        problems[i] = NULL;
        solvers[i] = NULL;
    }
}

throng_context *own_context(void)
{
    if (!context) {
        assert_ok(throng_context_create(&context));
        atexit(free_everything);
    }
    return context;
}

double bowl_at_ones(const double *x, int dim)
{
    double sum = 0;
    for (int d = 0; d < dim; d++)
        sum += (x[d] - 1) * (x[d] - 1);
    return sum;
}

throng_problem *kept_problem(throng_problem *problem)
{
    ck_assert_int_lt(problem_count, MAX_OBJECTS);
    return problems[problem_count++] = problem;
}

throng_problem *box_problem(int dim)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create(own_context(), dim, &problem));
    assert_ok(throng_problem_set_box(kept_problem(problem), -5, 5));
    return problem;
}

throng_problem *bowl_problem(int dim)
{
    throng_problem *problem = box_problem(dim);
    assert_ok(throng_problem_set_function(problem, bowl_at_ones, 0));
    return problem;
}

throng_problem *source_problem(int dim, const char *source)
{
    throng_problem *problem = box_problem(dim);
    assert_ok(throng_problem_set_source(problem, "mine.c", source));
    return problem;
}

throng_problem *formula_problem(int dim, const char *formula)
{
    throng_problem *problem = box_problem(dim);
    assert_ok(throng_problem_set_formula(problem, formula));
    return problem;
}

throng_problem *named_problem(const char *name, int dim)
{
    ck_assert_int_lt(problem_count, MAX_OBJECTS);
    throng_problem **problem = &problems[problem_count++];
    assert_ok(throng_problem_create_named(own_context(), name, dim, problem));
    return *problem;
}

throng_solver *solver_with(throng_problem *problem, const char *method, const char *options)
{
    ck_assert_int_lt(solver_count, MAX_OBJECTS);
    throng_solver **solver = &solvers[solver_count++];
    assert_ok(throng_solver_create(problem, method, solver));
    for (char *rest = (char *)text("%s", options); rest && *rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        assert_ok(throng_solver_set(*solver, name, value));
    }
    return *solver;
}

const throng_result *solved(throng_solver *solver)
{
    assert_ok(throng_solver_run(solver));
    const throng_result *result = throng_solver_result(solver);
    ck_assert_ptr_nonnull(result);
    return result;
}

double value_at(throng_solver *solver, const double *point)
{
    double value = 0;
    assert_ok(throng_solver_evaluate(solver, point, 1, &value));
    return value;
}
