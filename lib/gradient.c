/* An objective's gradient: setting it, where a search can use it, and checking it. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "probe.h"

throng_status throng_problem_set_gradient(throng_problem *problem,
                                          throng_gradient_callback gradient, void *user)
{
    if (!problem || !gradient)
        return fail_null();
    TRY(check_real_and_changeable(problem, "gradient"));
    throng_objective *objective = &problem->objective;
    if (objective->form != THRONG_FORM_FUNCTION && objective->form != THRONG_FORM_CALLBACK &&
        objective->form != THRONG_FORM_BATCH)
        return fail(THRONG_ERROR_INPUT, "a gradient callback follows a plain or batch callback; a "
                                        "source defines objective_gradient");
    objective->has_gradient = true;
    objective->gradient = gradient;
    objective->gradient_user = user;
    return THRONG_OK;
}

throng_status throng_problem_set_atoms(throng_problem *problem, int are_atoms)
{
    if (!problem)
        return fail_null();
    TRY(check_real_and_changeable(problem, "atoms"));
    if (are_atoms && problem->dim % 3 != 0)
        return fail(THRONG_ERROR_INPUT, "atoms have three coordinates each, so not %d in all",
                    problem->dim);
    problem->has_atoms = are_atoms;
    return THRONG_OK;
}

int throng_problem_atoms(const throng_problem *problem)
{
    return problem && problem->has_atoms ? problem->dim / 3 : 0;
}

bool has_own_gradient(const throng_problem *problem)
{
    return problem->objective.has_gradient && problem->objective.constraints == 0;
}

const char *obstacle_to_gradient(const throng_problem *problem)
{
    if (!problem->objective.has_gradient)
        return "an objective with a gradient";
    if (problem->objective.constraints + problem->formulas.count > 0)
        return "a problem without constraints";
    for (int d = 0; d < problem->dim; d++)
        if (throng_problem_variable_flags(problem, d))
            return "a problem without integers or log scales";
    return NULL;
}

/* ---- The check ---- */

/* Each variable gets two pairs of points, the second twice as far out. */
enum { PROBES = 4 };

typedef struct difference_plan {
    const throng_problem *problem;
    const double *centre;
    double *values; /* the centre's, and then the variables' */
} difference_plan;

/* To either side, or both inward at a bound. */
static double offset_of(const difference_plan *plan, int d, int which)
{
    const throng_problem *problem = plan->problem;
    const double x = plan->centre[d];
    const double step = 1e-5 * variable_scale(problem, d, x) * (which < 2 ? 1 : 2);
    const double room = 2e-5 * variable_scale(problem, d, x);
    const bool is_inside = problem->lower && x >= problem->lower[d] && x <= problem->upper[d];
    const int inward = !is_inside                     ? 0
                       : x - room < problem->lower[d] ? 1
                       : x + room > problem->upper[d] ? -1
                                                      : 0;
    return (x + (inward ? inward * (1 + which % 2) * step : which % 2 ? -step : step)) - x;
}

static void move_one(const void *subject, int64_t index, double *point)
{
    if (index > 0) {
        const int d = (int)((index - 1) / PROBES);
        point[d] += offset_of(subject, d, (int)((index - 1) % PROBES));
    }
}

static void take_value(void *subject, int64_t index, const double *numbers)
{
    ((difference_plan *)subject)->values[index] = *numbers;
}

/* Of the parabola through the centre and a pair. */
static double slope_by_pair(const difference_plan *plan, int d, int first)
{
    const double a = offset_of(plan, d, first);
    const double b = offset_of(plan, d, first + 1);
    const double *values = plan->values + 1 + (size_t)PROBES * (size_t)d + first;
    return ((values[0] - *plan->values) / a * b - (values[1] - *plan->values) / b * a) / (b - a);
}

/* `own` is the value and the gradient that the objective's gradient gave. */
static throng_status compare(const difference_plan *plan, const double *own, double *differences)
{
    const throng_problem *problem = plan->problem;
    const double value = *plan->values;
    int worst = -1;
    double worst_miss = 1;
    for (int d = 0; d < problem->dim; d++) {
        const double step = fabs(offset_of(plan, d, 0));
        differences[d] = step > 0 ? slope_by_pair(plan, d, 0) : NAN;
        const double doubt = 4 * fabs(slope_by_pair(plan, d, 2) - differences[d]) +
                             100 * DBL_EPSILON * fabs(value) / step + 1e-6 * fabs(differences[d]);
        const double miss = fabs(own[1 + d] - differences[d]);
        if (step > 0 && !(miss <= worst_miss * doubt)) {
            worst = d;
            worst_miss = isnan(miss / doubt) ? DBL_MAX : miss / doubt;
        }
    }
    if (!isfinite(value))
        return fail(THRONG_ERROR_INPUT, "the objective is not finite at that point");
    if (!(fabs(*own - value) <= 1e-9 * fmax(fabs(value), fabs(plan->values[1] - value))))
        return fail(THRONG_ERROR_GRADIENT,
                    "the gradient's function returns %.12g, but the objective is %.12g", *own,
                    value);
    if (worst >= 0)
        return fail(THRONG_ERROR_GRADIENT, "%s: the gradient is %.9g, but differences give %.9g",
                    label_variable(problem, worst).text, own[1 + worst], differences[worst]);
    return THRONG_OK;
}

throng_status throng_solver_check_gradient(throng_solver *solver, const double *point,
                                           double *gradient, double *differences)
{
    if (!solver || !point)
        return fail_null();
    TRY(check_can_probe(solver, point));
    const throng_problem *problem = solver->problem;
    if (!has_own_gradient(problem))
        return fail(THRONG_ERROR_INPUT, "the objective has no gradient, or has constraints");
    const size_t dim = (size_t)problem->dim;
    difference_plan plan = {problem, point, calloc(1 + (PROBES + 1) * dim, sizeof(double))};
    if (!plan.values)
        return fail_memory();
    scored_rows own = {0};
    throng_status status = score_in_f64(solver, true, point, 1, &own);
    if (status == THRONG_OK)
        status = probe(solver, &(probe_plan){point, 1 + PROBES * (int64_t)dim, false, move_one,
                                             take_value, &plan});
    if (status == THRONG_OK) {
        if (gradient)
            memcpy(gradient, own.numbers + 1, dim * sizeof *gradient);
        status =
            compare(&plan, own.numbers, differences ? differences : plan.values + 1 + PROBES * dim);
    }
    free(own.numbers);
    free(plan.values);
    return status;
}
