#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job.h"

enum { VARIABLES = 4, ITEMS = 12, CITIES = 30 };

static throng_problem *named(const char *name, int dim)
{
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create_named(job.context, name, dim, &problem));
    return problem;
}

static throng_problem *ripples(void)
{
    return named("rastrigin:rotated", VARIABLES);
}

static throng_problem *atoms(void)
{
    return named("lj:7", 0);
}

static throng_problem *spring(void)
{
    return named("spring", 0);
}

static double scaled_cost(const double *x, int dim, double *constraints, void *user)
{
    (void)dim, (void)user;
    constraints[0] = 3 - x[0] * x[1];
    return -(x[0] - 4.3) * (x[0] - 4.3) - fabs(log(x[1])) - cos(5 * x[2]) - x[3] * x[3];
}

static throng_problem *scaled(void)
{
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create(job.context, VARIABLES, &problem));
    expect_ok(throng_problem_set_box(problem, 0.01, 9));
    expect_ok(throng_problem_set_variable(problem, 0, NULL, THRONG_INTEGER));
    expect_ok(throng_problem_set_variable(problem, 1, NULL, THRONG_LOG_SCALE));
    expect_ok(throng_problem_set_maximize(problem, 1));
    expect_ok(throng_problem_set_constraints(problem, 1, 0));
    expect_ok(throng_problem_set_constrained_callback(problem, scaled_cost, NULL, 0));
    return problem;
}

static void scatter(double *values, int count)
{
    unsigned state = 1;
    for (int i = 0; i < count; i++)
        values[i] = (state = state * 1664525 + 1013904223) >> 25;
}

static throng_problem *assignment(void)
{
    double entries[2][ITEMS * ITEMS];
    scatter(entries[0], ITEMS * ITEMS);
    for (int i = 0; i < ITEMS * ITEMS; i++)
        entries[1][i] = entries[0][i * 5 % (ITEMS * ITEMS)];
    throng_problem *problem = NULL;
    expect_ok(
        throng_problem_create_assignment(job.context, ITEMS, entries[0], entries[1], &problem));
    return problem;
}

static double disorder(const int *p, int n, void *user)
{
    (void)user;
    double sum = 0;
    for (int i = 1; i < n; i++)
        sum += (p[i] * 7 + p[i - 1] * 3 + i) % 11;
    return sum;
}

static double disorder_delta(const int *p, int n, int i, int j, void *user)
{
    int swapped[ITEMS];
    memcpy(swapped, p, sizeof swapped);
    swapped[i] = p[j];
    swapped[j] = p[i];
    return disorder(swapped, n, user) - disorder(p, n, user);
}

static throng_problem *permutation_with(throng_swap_callback delta)
{
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create_permutation(job.context, ITEMS, &problem));
    expect_ok(throng_problem_set_permutation_callback(problem, disorder, delta, NULL, 0));
    return problem;
}

static throng_problem *permutation(void)
{
    return permutation_with(NULL);
}

static throng_problem *permutation_with_delta(void)
{
    return permutation_with(disorder_delta);
}

static throng_problem *tour(void)
{
    double places[2 * CITIES];
    scatter(places, 2 * CITIES);
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create_tour(job.context, CITIES, places, 2, "euclidean", &problem));
    return problem;
}

static throng_problem *deliveries(void)
{
    double chances[CITIES], deadlines[CITIES], penalties[CITIES];
    for (int i = 0; i < CITIES; i++) {
        chances[i] = 0.5;
        deadlines[i] = 10 * i;
        penalties[i] = 20;
    }
    throng_problem *plain = tour();
    throng_problem *problem = NULL;
    expect_ok(
        throng_problem_create_deadlines(plain, chances, deadlines, penalties, NULL, 32, &problem));
    throng_problem_free(plain);
    return problem;
}

static throng_problem *beam(void)
{
    throng_problem *problem = NULL;
    expect_ok(throng_problem_create_named(job.context, "beam", 0, &problem));
    return problem;
}

/* The first few are for the GPU too, where each takes long to compile. */
enum { GPU_SUBJECTS = 6 };
static const struct {
    const char *method;
    throng_problem *(*pose)(void);
    const char *options;
} subjects[] = {{"pso", ripples, "precision=f32 population=16"},
                {"cmaes", ripples, ""},
                {"hopping", atoms, "population=8"},
                {"tabu", assignment, "population=4"},
                {"mmas", tour, "population=8 local_search=none"},
                {"emoa", beam, "population=20 front_size=15"},
                {"auto", ripples, ""},
                {"auto", spring, ""},
                {"de", scaled, ""},
                {"cmaes", ripples, "covariance=diagonal local=pattern local_evals=3"},
                {"aco-ps", ripples, "population=8 local_evals=4"},
                {"de", atoms, "population=8 local=lbfgs local_evals=4"},
                {"cfo", ripples, "population=16"},
                {"pattern", ripples, "population=8"},
                {"tabu", ripples, "population=2"},
                {"tabu", permutation, "population=1"},
                {"tabu", permutation_with_delta, "population=2"},
                {"ils", deliveries, "population=16"}};

int subject_count(void)
{
    return strcmp(job.backend, "cpu") == 0 ? COUNT_OF(subjects) : GPU_SUBJECTS;
}

static void set_options(throng_solver *solver, const char *options)
{
    char *copy = strdup(options);
    for (char *rest = copy; rest && *rest;) {
        char *value = strsep(&rest, " ");
        const char *name = strsep(&value, "=");
        expect_ok(throng_solver_set(solver, name, value));
    }
    free(copy);
}

throng_solver *solver_for(throng_problem *problem, const char *method, const char *options)
{
    throng_solver *solver = NULL;
    job.subject = method;
    expect_ok(throng_solver_create(problem, method, &solver));
    throng_problem_free(problem);
    expect_ok(throng_solver_set(solver, "backend", job.backend));
    set_options(solver, "trace=on evals=1501 threads=1");
    set_options(solver, options);
    return solver;
}

throng_solver *subject_solver(int index, const char *options)
{
    throng_solver *solver =
        solver_for(subjects[index].pose(), subjects[index].method, subjects[index].options);
    set_options(solver, options);
    return solver;
}

int subject_dim(int index)
{
    throng_problem *problem = subjects[index].pose();
    const int dim = throng_problem_dim(problem);
    throng_problem_free(problem);
    return dim;
}

static bool same(const void *one, const void *other, int count)
{
    return memcmp(one, other, (size_t)count * sizeof(double)) == 0;
}

static void expect_same_run(const throng_result *a, const throng_result *b, int dim)
{
    expect(a && b);
    expect(a->best_value == b->best_value && a->violation == b->violation);
    expect(same(a->best_point, b->best_point, dim));
    expect(a->front_size == b->front_size);
    expect(a->front_size == 0 || same(a->front_points, b->front_points, a->front_size * dim));
    expect(a->run == b->run && a->stop == b->stop);
    expect(a->evaluations == b->evaluations && a->best_evaluation == b->best_evaluation);
    expect(a->generations == b->generations && a->restarts == b->restarts);
    expect(a->trace_length == b->trace_length);
    expect(a->trace_length == 0 ||
           (same(a->trace_values, b->trace_values, a->trace_length) &&
            same(a->trace_evaluations, b->trace_evaluations, a->trace_length)));
    expect(strcmp(a->backend, job.backend) == 0 && strcmp(a->algorithm, b->algorithm) == 0);
}

void expect_same_results(throng_solver *one, throng_solver *other, int dim)
{
    expect_same_run(throng_solver_result(one), throng_solver_result(other), dim);
    int run = 0;
    for (; throng_solver_run_result(one, run); run++)
        expect_same_run(throng_solver_run_result(one, run), throng_solver_run_result(other, run),
                        dim);
    expect(!throng_solver_run_result(other, run));
}

void expect_true_values(throng_solver *solver)
{
    const throng_result *run = NULL;
    for (int i = 0; (run = throng_solver_run_result(solver, i)); i++) {
        double values[2] = {NAN};
        expect_ok(throng_solver_evaluate(solver, run->best_point, 1, values));
        const double value =
            run->front_size > 0 ? run->front_values[(size_t)2 * run->knee] : run->search_value;
        expect(fabs(*values - value) <= 1e-4 * (1 + fabs(value)));
    }
}
