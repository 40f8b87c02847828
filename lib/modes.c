/* The eigenvalues of the Hessian at a point, and what they say of it.
 *
 * A point is never quite a minimum, and differences are never exact. So each mode's curvature is
 * measured a second time, with a longer step and from where Newton's method would go next. A mode
 * is flat if its eigenvalue is small beside the change.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "context.h"
#include "cpu/backend.h"
#include "error.h"
#include "hessian.h"
#include "plugin.h"
#include "text.h"

enum { FEWEST_FOR_A_GPU = 1024 };

/* Of the largest eigenvalue: rounding leaves nothing of a smaller one. */
static const double resolution = 1e-9;

/* The modes, with all that they point to. */
typedef struct stored_modes {
    throng_modes modes;
    double *eigenvalues, *vectors;
    unsigned char *is_flat;
} stored_modes;

typedef struct mode_study {
    const throng_problem *problem;
    derivatives found;
    stored_modes *stored;
    double *refined; /* the point after Newton's step */
    double *curvatures;
    double refined_cost, lowest_nearby;
} mode_study;

void free_modes(throng_modes *modes)
{
    stored_modes *stored = (stored_modes *)modes;
    if (stored) {
        free(stored->eigenvalues);
        free(stored->vectors);
        free(stored->is_flat);
    }
    free(stored);
}

static const double *vector_of(const mode_study *study, int64_t mode)
{
    return study->stored->vectors + mode * study->problem->dim;
}

/* One that is inside its bounds stays there. */
static void shift_variable(const throng_problem *problem, int d, double shift, double *point)
{
    const bool is_inside =
        problem->lower && point[d] >= problem->lower[d] && point[d] <= problem->upper[d];
    point[d] += shift;
    if (is_inside)
        point[d] = fmin(fmax(point[d], problem->lower[d]), problem->upper[d]);
}

/* ---- Eigenvectors ---- */

static throng_status diagonalise(throng_solver *solver, mode_study *study)
{
    const int n = study->found.count;
    const char *named =
        solver->session ? solver->backend->name : solver->common[OPTION_BACKEND].text;
    const throng_backend *backend = &cpu_backend;
    if (n >= FEWEST_FOR_A_GPU && !same_name(named, "auto"))
        TRY(find_backend(solver->problem->context, named, &backend));
    backend = backend->diagonalise ? backend : &cpu_backend;
    study->stored->modes.backend = backend->name;
    return n == 0 ? THRONG_OK
                  : backend->diagonalise(&host_table, (int)solver->common[OPTION_DEVICE].integer, n,
                                         study->found.hessian, study->stored->eigenvalues);
}

/* Over all variables, and with the largest entry positive, whichever library found them. */
static void spread_vectors(const mode_study *study)
{
    const size_t n = (size_t)study->found.count;
    for (size_t mode = 0; mode < n; mode++) {
        const double *own = study->found.hessian + mode * n;
        double largest = 0;
        for (size_t i = 0; i < n; i++)
            largest = fabs(own[i]) > fabs(largest) ? own[i] : largest;
        double *vector = study->stored->vectors + mode * (size_t)study->problem->dim;
        for (size_t i = 0; i < n; i++)
            vector[study->found.variables[i]] = largest < 0 ? -own[i] : own[i];
    }
}

static double least_resolved(const mode_study *study)
{
    const double *values = study->stored->eigenvalues;
    const int n = study->found.count;
    return n ? resolution * fmax(fabs(values[0]), fabs(values[n - 1])) : 0;
}

static double slope_along(const mode_study *study, int mode)
{
    double slope = 0;
    for (int i = 0; i < study->found.count; i++)
        slope += study->found.slopes[i] * vector_of(study, mode)[study->found.variables[i]];
    return slope;
}

/* What the cost may fall by while it counts as not falling. */
static double negligible_gain(const mode_study *study)
{
    return 1e-6 * fmax(1, fabs(study->found.cost));
}

/* Along the modes that curve upward, and only if that is a small matter. Returns its gain. */
static double take_newtons_step(mode_study *study)
{
    const int dim = study->problem->dim;
    double gain = 0;
    for (int pass = 0; pass < 2 && gain <= negligible_gain(study); pass++)
        for (int mode = 0; mode < study->found.count; mode++) {
            const double curvature = study->stored->eigenvalues[mode];
            if (curvature <= least_resolved(study))
                continue;
            const double slope = slope_along(study, mode);
            gain += pass == 0 ? slope * slope / (2 * curvature) : 0;
            for (int d = 0; pass == 1 && d < dim; d++)
                shift_variable(study->problem, d, -slope / curvature * vector_of(study, mode)[d],
                               study->refined);
        }
    return gain;
}

/* ---- Each curvature again ---- */

/* No variable goes further than twice its own step. */
static double reach_along(const mode_study *study, int64_t mode)
{
    double most = 0;
    for (int i = 0; i < study->found.count; i++)
        most = fmax(most, fabs(vector_of(study, mode)[study->found.variables[i]]) /
                              study->found.steps[i]);
    return 2 / most;
}

static void move_along_mode(const void *subject, int64_t index, double *point)
{
    const mode_study *study = subject;
    const int64_t mode = (index - 1) / 2;
    const double reach = index == 0 ? 0 : (index % 2 ? 1 : -1) * reach_along(study, mode);
    for (int d = 0; index > 0 && d < study->problem->dim; d++)
        shift_variable(study->problem, d, reach * vector_of(study, mode)[d], point);
}

static void take_curvature(void *subject, int64_t index, const double *numbers)
{
    mode_study *study = subject;
    const double sign = study->found.sign;
    if (index == 0) {
        study->refined_cost = sign * *numbers;
        return;
    }
    const int64_t mode = (index - 1) / 2;
    const double reach = reach_along(study, mode);
    double part = study->found.from_gradient ? 0 : (sign * *numbers - study->refined_cost) / reach;
    for (int d = 0; study->found.from_gradient && d < study->problem->dim; d++)
        if (vector_of(study, mode)[d] != 0)
            part += (index % 2 ? sign : -sign) * numbers[1 + d] * vector_of(study, mode)[d] / 2;
    study->curvatures[mode] += part / reach;
}

static void classify_modes(mode_study *study)
{
    throng_modes *modes = &study->stored->modes;
    for (int mode = 0; mode < modes->count; mode++) {
        const double value = modes->eigenvalues[mode];
        const double reach = reach_along(study, mode);
        const double rounding = study->found.from_gradient
                                    ? 0
                                    : 64 * DBL_EPSILON * fabs(study->found.cost) / reach / reach;
        const double doubt =
            2 * fabs(study->curvatures[mode] - value) + rounding + least_resolved(study);
        const bool is_flat = !(fabs(value) > doubt);
        study->stored->is_flat[mode] = is_flat;
        modes->flat += is_flat;
        modes->negative += !is_flat && value < 0;
    }
}

/* ---- Where curvature says nothing ---- */

/* Both ways along each flat mode and each variable that is not free, at two distances. */
enum { LOOKS = 4 };

static void move_to_look(const void *subject, int64_t index, double *point)
{
    const mode_study *study = subject;
    const throng_problem *problem = study->problem;
    const derivatives *found = &study->found;
    const double way = (index % 2 ? -1 : 1) * (index % LOOKS < 2 ? 1e-3 : 0.05);
    int skipped = (int)(index / LOOKS);
    for (int mode = 0; mode < found->count; mode++) {
        if (!study->stored->is_flat[mode] || skipped-- > 0)
            continue;
        const double length = way * reach_along(study, mode) / (found->from_gradient ? 2e-5 : 2e-4);
        for (int d = 0; d < problem->dim; d++)
            shift_variable(problem, d, length * vector_of(study, mode)[d], point);
        return;
    }
    for (int d = 0, i = 0; d < problem->dim; d++) {
        const bool is_free = i < found->count && found->variables[i] == d;
        i += is_free;
        if (is_free || skipped-- > 0)
            continue;
        const bool is_whole = throng_problem_variable_flags(problem, d) & THRONG_INTEGER;
        shift_variable(problem, d, is_whole ? 0 : way / 50 * variable_scale(problem, d, point[d]),
                       point);
        return;
    }
}

static void take_look(void *subject, int64_t index, const double *numbers)
{
    (void)index;
    mode_study *study = subject;
    if (isfinite(*numbers))
        study->lowest_nearby = fmin(study->lowest_nearby, study->found.sign * *numbers);
}

/* ---- The verdict ---- */

static throng_status meets_a_constraint(throng_solver *solver, const double *point, bool *meets)
{
    const throng_problem *problem = solver->problem;
    *meets = false;
    if (problem->objective.constraints + problem->formulas.count == 0 &&
        problem->objective.form != THRONG_FORM_COMMAND)
        return THRONG_OK;
    const throng_score *score = NULL;
    TRY(throng_solver_score(solver, point, &score));
    for (int i = 0; i < score->constraint_count; i++)
        *meets |= score->constraints[i] > -fmax(1e-4, equality_tolerance(solver)) * 1.001;
    return THRONG_OK;
}

static throng_status study_modes(throng_solver *solver, mode_study *study)
{
    const derivatives *found = &study->found;
    throng_modes *modes = &study->stored->modes;
    TRY(diagonalise(solver, study));
    spread_vectors(study);
    const double gain = take_newtons_step(study);
    TRY(probe(solver, &(probe_plan){study->refined, 1 + 2 * (int64_t)found->count,
                                    found->from_gradient, move_along_mode, take_curvature, study}));
    classify_modes(study);
    const int64_t looks = LOOKS * (int64_t)(modes->flat + study->problem->dim - found->count);
    study->lowest_nearby = found->cost;
    TRY(probe(solver, &(probe_plan){found->centre, looks, false, move_to_look, take_look, study}));
    modes->gain = fmax(gain, found->cost - study->lowest_nearby);

    bool is_constrained = false;
    TRY(meets_a_constraint(solver, found->centre, &is_constrained));
    modes->verdict = is_constrained                         ? "constrained"
                     : modes->gain > negligible_gain(study) ? "slope"
                     : modes->negative > 0                  ? "saddle"
                                                            : "minimum";
    return THRONG_OK;
}

static throng_status prepare_study(mode_study *study)
{
    const size_t n = (size_t)study->found.count;
    const size_t dim = (size_t)study->problem->dim;
    stored_modes *stored = study->stored = calloc(1, sizeof *stored);
    if (!stored || !(stored->eigenvalues = calloc(n + 1, sizeof(double))) ||
        !(stored->vectors = calloc(n * dim + 1, sizeof(double))) ||
        !(stored->is_flat = calloc(n + 1, 1)) || !(study->refined = calloc(dim, sizeof(double))) ||
        !(study->curvatures = calloc(n + 1, sizeof(double))))
        return fail_memory();
    memcpy(study->refined, study->found.centre, dim * sizeof(double));
    stored->modes = (throng_modes){.count = (int)n,
                                   .eigenvalues = stored->eigenvalues,
                                   .vectors = stored->vectors,
                                   .is_flat = stored->is_flat};
    return THRONG_OK;
}

throng_status throng_solver_modes(throng_solver *solver, const double *point,
                                  const throng_modes **modes)
{
    if (!solver || !modes)
        return fail_null();
    *modes = NULL;
    TRY(check_can_probe(solver, point));
    if (!point)
        return check_can_differentiate(solver->problem);
    mode_study study = {.problem = solver->problem};
    throng_status status = THRONG_OK;
    if ((status = differentiate(solver, point, &study.found)) || (status = prepare_study(&study)) ||
        (status = study_modes(solver, &study))) {
        free_modes((throng_modes *)study.stored);
    } else {
        free_modes(solver->modes);
        *modes = solver->modes = &study.stored->modes;
    }
    free_derivatives(&study.found);
    free(study.refined);
    free(study.curvatures);
    return status;
}
