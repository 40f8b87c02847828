/* The eigenvalues of the Hessian at a point, and what they say of it.
 *
 * A point is never quite a minimum, and differences are never exact. So each mode's curvature is
 * measured a second time, with a longer step and from where Newton's method would go next. A mode
 * is flat if its eigenvalue is small beside the change. The verdict then rests on values: a
 * point is on a slope only if a better one has been found, more than a hair away.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/philox_cpu.h>

#include "../context.h"
#include "../cpu/blas.h"
#include "../error.h"
#include "../plugin.h"
#include "../text.h"
#include "hessian.h"

enum { FEWEST_FOR_A_GPU = 1024 };

/* Distances are shares of each variable's scale. A point this near a minimum is at it. */
static const double hair = 1e-3;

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
    double *downhill; /* Newton's step over the modes that are not flat */
    double refined_cost, lowest;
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
    const throng_backend *backend = NULL;
    if (n >= FEWEST_FOR_A_GPU && !same_name(named, "auto"))
        TRY(find_backend(solver->problem->context, named, &backend));
    double *eigenvalues = study->stored->eigenvalues;
    study->stored->modes.backend = backend && backend->diagonalise ? backend->name : "cpu";
    if (backend && backend->diagonalise)
        return backend->diagonalise(&host_table, (int)solver->common[OPTION_DEVICE].integer, n,
                                    study->found.hessian, eigenvalues);
    return n > 0 ? cpu_diagonalise(n, study->found.hessian, eigenvalues) : THRONG_OK;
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

/* Below this, the rounding of differences or of the eigenvalues leaves nothing. */
static double least_resolved(const mode_study *study, int mode)
{
    const double *values = study->stored->eigenvalues;
    const derivatives *found = &study->found;
    double stiffness = 0;
    for (int i = 0; i < found->count; i++)
        stiffness += pow(vector_of(study, mode)[found->variables[i]], 2) * found->diagonal[i];
    return 1e-7 * stiffness +
           8 * DBL_EPSILON * fmax(fabs(values[0]), fabs(values[found->count - 1]));
}

/* The largest share of its scale that a shift moves any variable by. */
static double extent_of(const mode_study *study, const double *shift)
{
    double most = 0;
    for (int d = 0; d < study->problem->dim; d++)
        if (shift[d] != 0)
            most = fmax(most,
                        fabs(shift[d]) / variable_scale(study->problem, d, study->found.centre[d]));
    return most;
}

static double slope_along(const mode_study *study, int mode)
{
    double slope = 0;
    for (int i = 0; i < study->found.count; i++)
        slope += study->found.slopes[i] * vector_of(study, mode)[study->found.variables[i]];
    return slope;
}

/* Along each mode that curves upward, where that is a small matter. */
static void refine(mode_study *study)
{
    for (int mode = 0; mode < study->found.count; mode++) {
        const double curvature = study->stored->eigenvalues[mode];
        const double length = -slope_along(study, mode) / curvature;
        const double *vector = vector_of(study, mode);
        if (curvature <= least_resolved(study, mode) ||
            fabs(length) * extent_of(study, vector) > hair)
            continue;
        for (int d = 0; d < study->problem->dim; d++)
            shift_variable(study->problem, d, length * vector[d], study->refined);
    }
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
            2 * fabs(study->curvatures[mode] - value) + rounding + least_resolved(study, mode);
        const bool is_flat = !(fabs(value) > doubt);
        study->stored->is_flat[mode] = is_flat;
        modes->flat += is_flat;
        modes->negative += !is_flat && value < 0;
    }
}

/* ---- Looking for a better point ---- */

static const double distances[] = {2e-3, 1e-2, 5e-2};
enum {
    DISTANCE_COUNT = sizeof distances / sizeof *distances,
    LOOKS = 2 * DISTANCE_COUNT,
    MIXTURES = 48
};

static void take_look(void *subject, int64_t index, const double *numbers)
{
    (void)index;
    mode_study *study = subject;
    if (isfinite(*numbers))
        study->lowest = fmin(study->lowest, study->found.sign * *numbers);
}

/* Beyond rounding, and beyond what a hair's move gains. */
static bool has_found_better(const mode_study *study)
{
    const derivatives *found = &study->found;
    double span = 0;
    for (int i = 0; i < found->count; i++)
        span += found->diagonal[i] * pow(variable_scale(study->problem, found->variables[i],
                                                        found->centre[found->variables[i]]),
                                         2);
    return found->cost - study->lowest > 2 * fmax(0, found->cost - study->refined_cost) +
                                             1e3 * DBL_EPSILON * fabs(found->cost) + 1e-14 * span;
}

/* At each distance, and then by the whole step. */
static void move_downhill(const void *subject, int64_t index, double *point)
{
    const mode_study *study = subject;
    const double share =
        index < DISTANCE_COUNT ? distances[index] / extent_of(study, study->downhill) : 1;
    for (int d = 0; d < study->problem->dim; d++)
        shift_variable(study->problem, d, share * study->downhill[d], point);
}

static throng_status look_downhill(throng_solver *solver, mode_study *study)
{
    for (int mode = 0; mode < study->found.count; mode++) {
        const double length = -slope_along(study, mode) / fabs(study->stored->eigenvalues[mode]);
        for (int d = 0; !study->stored->is_flat[mode] && d < study->problem->dim; d++)
            study->downhill[d] += length * vector_of(study, mode)[d];
    }
    const int64_t count = extent_of(study, study->downhill) > hair ? DISTANCE_COUNT + 1 : 0;
    return probe(solver,
                 &(probe_plan){study->found.centre, count, false, move_downhill, take_look, study});
}

/* Where curvature says nothing: the flat modes, and then the variables that are not free. Each has
 * its own turn, with a weight of 1. The later turns mix them all, and every other one the rest too.
 */
static double weight_in(int turn, int member, bool is_in_doubt, int doubts, int *passed)
{
    if (turn < doubts)
        return is_in_doubt && (*passed)++ == turn;
    const uint32_t word = throng_philox(0, (uint32_t)turn, (uint32_t)member, 0, 0).word[0];
    return is_in_doubt || turn % 2 ? word * 0x1p-31 - 1 : 0;
}

static int count_doubts(const mode_study *study)
{
    return study->stored->modes.flat + study->problem->dim - study->found.count;
}

static void move_around(const void *subject, int64_t index, double *point)
{
    const mode_study *study = subject;
    const throng_problem *problem = study->problem;
    const derivatives *found = &study->found;
    const int turn = (int)(index / LOOKS);
    const double way = (index % 2 ? -1 : 1) * distances[index % LOOKS / 2];
    int passed = 0;
    for (int mode = 0; mode < found->count; mode++) {
        const double weight =
            weight_in(turn, mode, study->stored->is_flat[mode], count_doubts(study), &passed);
        const double length =
            weight == 0 ? 0 : weight * way / extent_of(study, vector_of(study, mode));
        for (int d = 0; length != 0 && d < problem->dim; d++)
            shift_variable(problem, d, length * vector_of(study, mode)[d], point);
    }
    for (int d = 0, i = 0; d < problem->dim; d++) {
        const bool is_free = i < found->count && found->variables[i] == d;
        i += is_free;
        const double weight =
            is_free ? 0 : weight_in(turn, found->count + d, true, count_doubts(study), &passed);
        if (!(throng_problem_variable_flags(problem, d) & THRONG_INTEGER))
            shift_variable(problem, d, weight * way * variable_scale(problem, d, found->centre[d]),
                           point);
    }
}

static throng_status look_around(throng_solver *solver, mode_study *study)
{
    const int64_t turns = count_doubts(study) > 0 ? count_doubts(study) + MIXTURES : 0;
    return probe(
        solver, &(probe_plan){study->refined, LOOKS * turns, false, move_around, take_look, study});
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
    refine(study);
    TRY(probe(solver, &(probe_plan){study->refined, 1 + 2 * (int64_t)found->count,
                                    found->from_gradient, move_along_mode, take_curvature, study}));
    classify_modes(study);
    study->lowest = found->cost;
    TRY(look_downhill(solver, study));
    if (!has_found_better(study) && modes->negative == 0)
        TRY(look_around(solver, study));
    modes->gain = found->cost - fmin(study->lowest, study->refined_cost);

    bool is_constrained = false;
    TRY(meets_a_constraint(solver, found->centre, &is_constrained));
    modes->verdict = is_constrained            ? "constrained"
                     : has_found_better(study) ? "slope"
                     : modes->negative > 0     ? "saddle"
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
        !(study->downhill = calloc(dim, sizeof(double))) ||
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
    free(study.downhill);
    free(study.curvatures);
    return status;
}
