/* Whether a point is a minimum. The modes say where to look, but the verdict rests on values: a
 * point is on a slope only if a better one has been found, more than a hair away. */
#include <float.h>
#include <math.h>

#include <throng/kernel/philox.h>
#include <throng/support/error.h>

#include "mode_study.h"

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
    for (int d = 0; d < study->problem->space.dim; d++)
        shift_variable(study->problem, d, share * study->downhill[d], point);
}

static throng_status look_downhill(throng_solver *solver, mode_study *study)
{
    for (int mode = 0; mode < study->found.count; mode++) {
        const double length = -slope_along(study, mode) / fabs(study->stored->eigenvalues[mode]);
        for (int d = 0; !study->stored->is_flat[mode] && d < study->problem->space.dim; d++)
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
    return study->stored->modes.flat + study->problem->space.dim - study->found.count;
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
        for (int d = 0; length != 0 && d < problem->space.dim; d++)
            shift_variable(problem, d, length * vector_of(study, mode)[d], point);
    }
    for (int d = 0, i = 0; d < problem->space.dim; d++) {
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
    *meets = count_equalities(problem) > 0;
    if (*meets || most_constraints(problem) == 0)
        return THRONG_OK;
    const throng_score *score = NULL;
    TRY(throng_solver_score(solver, point, &score));
    for (int i = 0; i < score->constraint_count; i++)
        *meets |= score->constraints[i] > -1e-4;
    return THRONG_OK;
}

throng_status test_optimality(throng_solver *solver, mode_study *study)
{
    const derivatives *found = &study->found;
    throng_modes *modes = &study->stored->modes;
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
