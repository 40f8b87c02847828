#include "equalities.h"

#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

/* Points are moved onto a formula, so it can be held nearly exactly. The objective's own must be
 * found by the search, and a population crawls along a thin band. */
equality_shares shares_for(bool f32, bool sees_constraints)
{
    const double coarse = 1e-5;
    return (equality_shares){f32 ? coarse : 1e-10, sees_constraints ? 1e-7 : coarse, f32};
}

/* An anchor's parts, for the objective's own equalities. */
typedef struct anchor {
    double *is_set, *point;
    double *values, *is_curved, *slopes; /* the last has a row for each */
} anchor;

static size_t anchor_size(const throng_problem *problem)
{
    const size_t count = (size_t)count_own_equalities(problem);
    return count > 0 ? 1 + 2 * count + (1 + count) * (size_t)problem->space.dim : 0;
}

static anchor anchor_of(const equality_scales *scales, int run)
{
    double *first = scales->anchors + (size_t)run * scales->anchor_size;
    double *values = first + 1 + scales->problem->space.dim;
    return (anchor){first, first + 1, values, values + scales->own_count,
                    values + 2 * (size_t)scales->own_count};
}

static double *slopes_of(const equality_scales *scales, anchor at, int equality)
{
    return at.slopes + (size_t)equality * (size_t)scales->problem->space.dim;
}

/* The formulas follow them. */
static int first_own_equality(const equality_scales *scales, const throng_evaluation *point)
{
    return point->constraint_count - scales->problem->formulas.count - scales->own_count;
}

double equality_scales_bytes(const throng_problem *problem, int runs)
{
    const double projected = fmin(count_equalities(problem), MOST_PROJECTED) + 3;
    return (runs * (double)anchor_size(problem) + projected * problem->space.dim) * sizeof(double);
}

throng_status open_equality_scales(const throng_problem *problem, equality_shares shares, int runs,
                                   equality_scales *scales)
{
    const int count = count_equalities(problem);
    *scales = (equality_scales){
        .problem = problem,
        .shares = shares,
        .own_count = count_own_equalities(problem),
        .formula_count = count - count_own_equalities(problem),
        .anchor_size = anchor_size(problem),
        .anchors = calloc((size_t)runs * anchor_size(problem) + 1, sizeof *scales->anchors),
        .slopes = calloc((size_t)problem->space.dim, sizeof *scales->slopes),
        .tape = malloc((1 + (size_t)most_steps(&problem->formulas)) * sizeof *scales->tape),
        .projector = count <= MOST_PROJECTED ? create_projector(&problem->space, count) : NULL};
    return scales->anchors && scales->slopes && scales->tape &&
                   (scales->projector || count > MOST_PROJECTED)
               ? THRONG_OK
               : fail_memory();
}

void release_equality_scales(equality_scales *scales)
{
    free(scales->anchors);
    free(scales->slopes);
    free(scales->tape);
    free(scales->projector);
    *scales = (equality_scales){0};
}

/* ---- Tolerances ---- */

static double scale_at(const variable_space *space, const double *slopes, const double *x)
{
    double sum = 0;
    for (int d = 0; d < space->dim; d++)
        sum += slopes[d] != 0 ? fabs(slopes[d]) * variable_size(space, d, x[d]) : 0;
    return sum < INFINITY ? sum : 0;
}

/* Leaves the slopes zero, in a time that goes by the formula and not by the number of variables. */
static double formula_tolerance(const equality_scales *scales, const throng_formula *of,
                                const double *x)
{
    const double rounding = differentiate_formula(of, x, scales->tape, scales->slopes).rounding;
    double scale = 0;
    for (const throng_formula_step *step = of->steps; step < of->steps + of->count; step++) {
        if (step->operation != THRONG_STEP_VARIABLE)
            continue;
        const int d = step->index;
        scale += fabs(scales->slopes[d]) * variable_size(&scales->problem->space, d, x[d]);
        scales->slopes[d] = 0;
    }
    return scale < INFINITY ? scales->shares.formula * scale + rounding : 0;
}

void find_tolerances(const equality_scales *scales, int run, const throng_evaluation *point,
                     double *tolerances)
{
    const throng_problem *problem = scales->problem;
    memset(tolerances, 0, (size_t)point->constraint_count * sizeof *tolerances);
    double *next = tolerances + first_own_equality(scales, point);
    for (int j = 0; j < scales->own_count; j++)
        *next++ =
            scales->shares.own *
            scale_at(&problem->space, slopes_of(scales, anchor_of(scales, run), j), point->point);
    for (int i = 0; i < problem->formulas.count; i++)
        if (problem->formulas.items[i].is_equality)
            next[i] = formula_tolerance(scales, &problem->formulas.items[i], point->point);
}

/* ---- What the slopes predict ---- */

static double predict(const equality_scales *scales, anchor at, int equality, const double *x)
{
    const double *slopes = slopes_of(scales, at, equality);
    double value = at.values[equality];
    for (int d = 0; d < scales->problem->space.dim; d++)
        value += slopes[d] * (x[d] - at.point[d]);
    return value;
}

static double error_at(const equality_scales *scales, anchor at, int equality,
                       const throng_evaluation *point)
{
    return fabs(point->constraints[first_own_equality(scales, point) + equality] -
                predict(scales, at, equality, point->point));
}

bool is_anchor_near(const equality_scales *scales, int run, const throng_evaluation *point)
{
    const double largest_error = 1e-4;
    for (int j = 0; j < scales->own_count; j++) {
        const anchor at = anchor_of(scales, run);
        const double scale =
            scale_at(&scales->problem->space, slopes_of(scales, at, j), point->point);
        if (!*at.is_set || !(error_at(scales, at, j, point) <= largest_error * scale))
            return false;
    }
    return true;
}

void note_curvature(const equality_scales *scales, int run, const throng_evaluation *point)
{
    const variable_space *space = &scales->problem->space;
    for (int j = 0; j < scales->own_count; j++) {
        const anchor at = anchor_of(scales, run);
        if (!*at.is_set || at.is_curved[j])
            continue;
        const double *slopes = slopes_of(scales, at, j);
        const double scale = scale_at(space, slopes, point->point) +
                             scale_at(space, slopes, at.point) + fabs(at.values[j]);
        at.is_curved[j] = error_at(scales, at, j, point) > 0.1 * scales->shares.own * scale;
    }
}

/* ---- Projection ---- */

typedef struct known_equalities {
    const equality_scales *scales;
    int run;
} known_equalities;

static bool is_known(const equality_scales *scales, int run, int own_equality)
{
    const anchor at = anchor_of(scales, run);
    return *at.is_set && !at.is_curved[own_equality];
}

static bool linearise(void *subject, const double *x, double *values, double *slopes)
{
    const double near_enough = 1e-14;
    const known_equalities *known = subject;
    const equality_scales *scales = known->scales;
    const variable_space *space = &scales->problem->space;
    const throng_formula_list *formulas = &scales->problem->formulas;
    bool all_hold = true;
    for (int j = 0; j < scales->own_count + formulas->count; j++) {
        const throng_formula *of =
            j < scales->own_count ? NULL : &formulas->items[j - scales->own_count];
        if (of ? !of->is_equality : !is_known(scales, known->run, j))
            continue;
        formula_value own = {0, 0};
        if (of) {
            own = differentiate_formula(of, x, scales->tape, slopes);
        } else {
            const anchor at = anchor_of(scales, known->run);
            own.value = predict(scales, at, j, x);
            memcpy(slopes, slopes_of(scales, at, j), (size_t)space->dim * sizeof *slopes);
        }
        all_hold = all_hold &&
                   !(fabs(own.value) > own.rounding + near_enough * scale_at(space, slopes, x));
        *values++ = isfinite(own.value) ? own.value : 0;
        slopes += space->dim;
    }
    return all_hold;
}

bool move_onto_equalities(const equality_scales *scales, int run, double *x)
{
    int count = scales->formula_count;
    for (int j = 0; j < scales->own_count; j++)
        count += is_known(scales, run, j);
    return scales->projector && count > 0 &&
           project_point(scales->projector, count, linearise, &(known_equalities){scales, run}, x);
}

/* ---- Measuring ---- */

void move_anchor(const equality_scales *scales, int run, const throng_evaluation *point)
{
    const size_t count = (size_t)scales->own_count;
    const size_t row_bytes = (size_t)scales->problem->space.dim * sizeof(double);
    const anchor at = anchor_of(scales, run);
    *at.is_set = true;
    memcpy(at.point, point->point, row_bytes);
    memcpy(at.values, point->constraints + first_own_equality(scales, point),
           count * sizeof *at.values);
    memset(at.slopes, 0, count * row_bytes);
}

/* A scale needs few digits, so the steps are long: rounding and noise then matter little. A
 * variable at 0 borrows its size from the others. */
bool write_probe(const equality_scales *scales, int run, int variable, double *x)
{
    const variable_space *space = &scales->problem->space;
    const anchor at = anchor_of(scales, run);
    const double own = at.point[variable];
    double size = variable_size(space, variable, own);
    for (int d = 0; own == 0 && space->lower && d < space->dim; d++)
        size = fmax(size, fmin(fabs(at.point[d]), space->upper[variable] - space->lower[variable]));
    const double moved = nearby_value(space, variable, own, 1e-3 * size);
    memcpy(x, at.point, (size_t)space->dim * sizeof *x);
    x[variable] = scales->shares.f32 ? (float)moved : moved;
    return x[variable] != own;
}

void take_probe(const equality_scales *scales, int run, const double *x, const double *constraints,
                int count)
{
    const anchor at = anchor_of(scales, run);
    int d = 0;
    while (x[d] == at.point[d])
        d++;
    for (int j = 0; constraints && j < scales->own_count; j++) {
        const double rise = constraints[count - scales->own_count + j] - at.values[j];
        const double slope = rise / (x[d] - at.point[d]);
        slopes_of(scales, at, j)[d] = isfinite(slope) ? slope : 0;
    }
}
