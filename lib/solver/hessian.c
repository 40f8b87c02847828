/* The first and second derivatives of a cost, by central differences. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>

#include "../memory.h"
#include "mode_study.h"

enum { MOST_WITH_GRADIENT = 8192, MOST_WITHOUT = 1024 };

static void choose_variables(const throng_problem *problem, derivatives *found)
{
    for (int d = 0; d < problem->space.dim; d++) {
        const double x = found->centre[d];
        const double step = (found->from_gradient ? 1e-5 : 1e-4) * variable_scale(problem, d, x);
        const bool is_clear =
            !is_in_bounds(&problem->space, d, x) ||
            (x - 2 * step >= problem->space.lower[d] && x + 2 * step <= problem->space.upper[d]);
        if (x + step == x || !is_clear ||
            throng_problem_variable_flags(problem, d) & THRONG_INTEGER)
            continue;
        found->variables[found->count] = d;
        found->steps[found->count++] = (x + step) - x;
    }
}

/* ---- The centre, and then each variable up and down ---- */

static void move_along_axis(const void *subject, int64_t index, double *point)
{
    const derivatives *found = subject;
    const int64_t i = (index - 1) / 2;
    if (index > 0)
        point[found->variables[i]] += index % 2 ? found->steps[i] : -found->steps[i];
}

/* The mean slope over so short a step lies between those at its ends. */
static bool is_borne_out(const derivatives *found, int64_t i, double step, double cost,
                         double slope)
{
    const double mean = (cost - found->cost) / step;
    const double middle = (slope + found->slopes[i]) / 2;
    return fabs(mean - middle) <= 0.75 * fabs(slope - found->slopes[i]) + 1e-3 * fabs(middle) +
                                      1e3 * DBL_EPSILON * fabs(cost / step);
}

static void take_gradient(void *subject, int64_t index, const double *numbers)
{
    derivatives *found = subject;
    const int64_t i = (index - 1) / 2;
    const int n = found->count;
    if (index == 0)
        found->cost = found->sign * *numbers;
    for (int j = 0; j < n; j++) {
        const double slope =
            isfinite(*numbers) ? found->sign * numbers[1 + found->variables[j]] : NAN;
        if (index == 0) {
            found->slopes[j] = slope;
            continue;
        }
        if (j == i && isfinite(*numbers) &&
            !is_borne_out(found, i, index % 2 ? found->steps[i] : -found->steps[i],
                          found->sign * *numbers, slope))
            found->is_doubted = true;
        const double half = (index % 2 ? slope : -slope) / (4 * found->steps[i]);
        found->hessian[i * n + j] += half;
        found->hessian[(int64_t)j * n + i] += half;
    }
}

static void take_axis_value(void *subject, int64_t index, const double *numbers)
{
    derivatives *found = subject;
    const int64_t i = (index - 1) / 2;
    const double rise = found->sign * *numbers - found->cost;
    if (index == 0) {
        found->cost = found->sign * *numbers;
        return;
    }
    found->slopes[i] += (index % 2 ? rise : -rise) / (2 * found->steps[i]);
    found->hessian[i * found->count + i] += rise / found->steps[i] / found->steps[i];
}

/* ---- Without a gradient: each pair of variables up together, and down together ---- */

typedef struct variable_pair {
    int i, j; /* j < i */
} variable_pair;

static variable_pair pair_of(int64_t index)
{
    const int64_t pair = index / 2;
    const int i = (int)((1 + sqrt(1 + 8 * (double)pair)) / 2);
    return (variable_pair){i, (int)(pair - (int64_t)i * (i - 1) / 2)};
}

static void move_pair(const void *subject, int64_t index, double *point)
{
    const derivatives *found = subject;
    const variable_pair pair = pair_of(index);
    const double way = index % 2 ? -1 : 1;
    point[found->variables[pair.i]] += way * found->steps[pair.i];
    point[found->variables[pair.j]] += way * found->steps[pair.j];
}

static void take_pair_value(void *subject, int64_t index, const double *numbers)
{
    derivatives *found = subject;
    const variable_pair pair = pair_of(index);
    const int n = found->count;
    const double a = found->steps[pair.i];
    const double b = found->steps[pair.j];
    const double along_axes =
        (found->hessian[pair.i * (n + 1)] * a * a + found->hessian[pair.j * (n + 1)] * b * b) / 2;
    found->hessian[pair.j * n + pair.i] = found->hessian[pair.i * n + pair.j] +=
        (found->sign * *numbers - found->cost - along_axes) / (2 * a * b);
}

/* ---- The whole ---- */

static throng_status take_differences(throng_solver *solver, derivatives *found)
{
    const int64_t n = found->count;
    TRY(probe(solver,
              &(probe_plan){found->centre, 1 + 2 * n, found->from_gradient, move_along_axis,
                            found->from_gradient ? take_gradient : take_axis_value, found}));
    if (!found->from_gradient)
        TRY(probe(solver, &(probe_plan){found->centre, n * (n - 1), false, move_pair,
                                        take_pair_value, found}));
    if (found->is_doubted && isfinite(found->cost))
        TRY(throng_solver_check_gradient(solver, found->centre, NULL, NULL));
    for (int64_t i = 0; i < n; i++)
        found->diagonal[i] = fabs(found->hessian[i * (n + 1)]);
    bool is_finite = isfinite(found->cost);
    for (int64_t i = 0; i < n * n; i++)
        is_finite &= isfinite(found->hessian[i]) && isfinite(found->slopes[i % n]);
    return is_finite ? THRONG_OK
                     : fail(THRONG_ERROR_NO_VALID_POINT,
                            "there are no modes: the objective is not finite all round the point");
}

throng_status check_can_differentiate(const throng_problem *problem)
{
    const int most = has_own_gradient(problem) ? MOST_WITH_GRADIENT : MOST_WITHOUT;
    if (problem->space.dim > most)
        return fail(THRONG_ERROR_INPUT, "modes take at most %d variables %s a gradient", most,
                    has_own_gradient(problem) ? "with" : "without");
    return throng_check_memory(4.0 * problem->space.dim * problem->space.dim *
                               sizeof(double)); /* LAPACK's too */
}

throng_status differentiate(throng_solver *solver, const double *point, derivatives *found)
{
    const throng_problem *problem = solver->problem;
    const size_t dim = (size_t)problem->space.dim;
    *found = (derivatives){
        .centre = point, .sign = sign_of(problem, 0), .from_gradient = has_own_gradient(problem)};
    TRY(check_can_differentiate(problem));
    found->variables = calloc(dim, sizeof *found->variables);
    found->steps = calloc(dim, sizeof *found->steps);
    found->slopes = calloc(dim, sizeof *found->slopes);
    found->diagonal = calloc(dim, sizeof *found->diagonal);
    found->hessian = calloc(dim * dim, sizeof *found->hessian);
    if (!found->variables || !found->steps || !found->slopes || !found->diagonal || !found->hessian)
        return fail_memory();
    choose_variables(problem, found);
    return take_differences(solver, found);
}

void free_derivatives(derivatives *found)
{
    free(found->variables);
    free(found->steps);
    free(found->slopes);
    free(found->diagonal);
    free(found->hessian);
}
