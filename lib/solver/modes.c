/* The eigenvalues of the Hessian at a point.
 *
 * A point is never quite a minimum, and differences are never exact. So each mode's curvature is
 * measured again, from where Newton's method would go next. A mode is flat if its eigenvalue is
 * small beside the change. That takes two lengths of step: the error of one alone can happen to
 * equal a flat mode's eigenvalue.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../context.h"
#include "../cpu/blas.h"
#include "../plugin.h"
#include "mode_study.h"

enum { FEWEST_FOR_A_GPU = 1024, CHECKS_PER_MODE = 2 };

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

/* ---- Eigenvectors ---- */

static throng_status diagonalise(throng_solver *solver, mode_study *study)
{
    const int n = study->found.count;
    const char *named =
        solver->session ? solver->backend->name : solver->common[OPTION_BACKEND].text;
    const throng_backend *backend = NULL;
    if (n >= FEWEST_FOR_A_GPU && !throng_same_name(named, "auto"))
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
        double *vector = study->stored->vectors + mode * (size_t)study->problem->space.dim;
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
        for (int d = 0; d < study->problem->space.dim; d++)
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

static double reach_of_check(const mode_study *study, int64_t check)
{
    return reach_along(study, check / CHECKS_PER_MODE) / (double)(1 + check % CHECKS_PER_MODE);
}

/* The refined point comes first, and then each check's two sides. */
static void move_along_mode(const void *subject, int64_t index, double *point)
{
    const mode_study *study = subject;
    if (index == 0)
        return;
    const int64_t check = (index - 1) / 2;
    const double *vector = vector_of(study, check / CHECKS_PER_MODE);
    const double reach = (index % 2 ? 1 : -1) * reach_of_check(study, check);
    for (int d = 0; d < study->problem->space.dim; d++)
        shift_variable(study->problem, d, reach * vector[d], point);
}

static void take_curvature(void *subject, int64_t index, const double *numbers)
{
    mode_study *study = subject;
    const double sign = study->found.sign;
    if (index == 0) {
        study->refined_cost = sign * *numbers;
        return;
    }
    const int64_t check = (index - 1) / 2;
    const double *vector = vector_of(study, check / CHECKS_PER_MODE);
    const double reach = reach_of_check(study, check);
    double part = study->found.from_gradient ? 0 : (sign * *numbers - study->refined_cost) / reach;
    for (int d = 0; study->found.from_gradient && d < study->problem->space.dim; d++)
        if (vector[d] != 0)
            part += (index % 2 ? sign : -sign) * numbers[1 + d] * vector[d] / 2;
    study->curvatures[check] += part / reach;
}

/* NaN if any check has no value. */
static double largest_change(const mode_study *study, int mode)
{
    double largest = 0;
    for (int check = mode * CHECKS_PER_MODE; check < (mode + 1) * CHECKS_PER_MODE; check++) {
        const double change = fabs(study->curvatures[check] - study->stored->eigenvalues[mode]);
        largest = change > largest || isnan(change) ? change : largest;
    }
    return largest;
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
            2 * largest_change(study, mode) + rounding + least_resolved(study, mode);
        const bool is_flat = !(fabs(value) > doubt);
        study->stored->is_flat[mode] = is_flat;
        modes->flat += is_flat;
        modes->negative += !is_flat && value < 0;
    }
}

static throng_status study_modes(throng_solver *solver, mode_study *study)
{
    const derivatives *found = &study->found;
    TRY(diagonalise(solver, study));
    spread_vectors(study);
    refine(study);
    TRY(probe(solver, &(probe_plan){study->refined, 1 + (int64_t)found->count * CHECKS_PER_MODE * 2,
                                    found->from_gradient, move_along_mode, take_curvature, study}));
    classify_modes(study);
    return test_optimality(solver, study);
}

static throng_status prepare_study(mode_study *study)
{
    const size_t n = (size_t)study->found.count;
    const size_t dim = (size_t)study->problem->space.dim;
    stored_modes *stored = study->stored = calloc(1, sizeof *stored);
    if (!stored || !(stored->eigenvalues = calloc(n + 1, sizeof(double))) ||
        !(stored->vectors = calloc(n * dim + 1, sizeof(double))) ||
        !(stored->is_flat = calloc(n + 1, 1)) || !(study->refined = calloc(dim, sizeof(double))) ||
        !(study->downhill = calloc(dim, sizeof(double))) ||
        !(study->curvatures = calloc(n * CHECKS_PER_MODE + 1, sizeof(double))))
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
