#include "equalities.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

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

throng_status open_equality_scales(const throng_problem *problem, double share, bool f32, int runs,
                                   equality_scales *scales)
{
    const int count = count_equalities(problem);
    *scales = (equality_scales){
        .problem = problem,
        .share = share,
        .f32 = f32,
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

/* ---- Tolerances ----
 * A search makes use of any band that widens somewhere: it would run far out to loosen x1 - x2 = 1.
 * So where points are moved onto an equality, sizes count only up to 1, and rounding does the rest.
 */

typedef struct equality_scale {
    double whole, capped; /* the second with sizes up to 1 */
    double rounding;      /* of the variables themselves */
} equality_scale;

/* An integer is exact, so it earns no share. */
static void add_to_scale(const equality_scales *scales, int d, double slope, double x, double size,
                         equality_scale *sum)
{
    const double steepness = fabs(slope);
    sum->rounding += (scales->f32 ? FLT_EPSILON : DBL_EPSILON) * steepness * fabs(x);
    if (flags_of(&scales->problem->space, d) & THRONG_INTEGER)
        return;
    sum->whole += steepness * size;
    sum->capped += steepness * (size < 1 ? size : 1);
}

static equality_scale scale_at(const equality_scales *scales, const double *slopes, const double *x)
{
    const variable_space *space = &scales->problem->space;
    const double of_point = point_size(space, x);
    equality_scale sum = {0, 0, 0};
    for (int d = 0; d < space->dim; d++)
        if (slopes[d] != 0)
            add_to_scale(scales, d, slopes[d], x[d], variable_size(space, d, x[d], of_point), &sum);
    return sum.whole + sum.rounding < INFINITY ? sum : (equality_scale){0, 0, 0};
}

static double own_tolerance(const equality_scales *scales, anchor at, int equality, const double *x)
{
    const equality_scale scale = scale_at(scales, slopes_of(scales, at, equality), x);
    return scales->share * (at.is_curved[equality] ? scale.whole : scale.capped) + scale.rounding;
}

/* A variable's size is its value here, with no least: near a pole the slopes have no limit. Leaves
 * the slopes zero, in a time that goes by the formula and not by the number of variables. */
static double formula_tolerance(const equality_scales *scales, const throng_formula *of,
                                const double *x)
{
    const double share_of_scale = 1e-10; /* nearly exact, since points are moved onto it */
    const double share_of_constant = 1e-5;
    const formula_value own = differentiate_formula(of, x, scales->tape, scales->slopes);
    equality_scale scale = {0, 0, 0};
    for (const throng_formula_step *step = of->steps; step < of->steps + of->count; step++) {
        if (step->operation != THRONG_STEP_VARIABLE)
            continue;
        const int d = step->index;
        add_to_scale(scales, d, scales->slopes[d], x[d], fabs(x[d]), &scale);
        scales->slopes[d] = 0;
    }
    const double tolerance =
        share_of_scale * scale.capped + own.rounding + (scales->f32 ? scale.rounding : 0);
    const double most = own.constant != 0 ? share_of_constant * fabs(own.constant) : INFINITY;
    return tolerance < most ? tolerance : most < INFINITY ? most : 0;
}

void find_tolerances(const equality_scales *scales, int run, const throng_evaluation *point,
                     double *tolerances)
{
    const throng_problem *problem = scales->problem;
    memset(tolerances, 0, (size_t)point->constraint_count * sizeof *tolerances);
    double *next = tolerances + first_own_equality(scales, point);
    for (int j = 0; j < scales->own_count; j++)
        *next++ = own_tolerance(scales, anchor_of(scales, run), j, point->point);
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
    const double largest_error = 1e-4 / scales->share; /* in tolerances */
    for (int j = 0; j < scales->own_count; j++) {
        const anchor at = anchor_of(scales, run);
        const double tolerance = own_tolerance(scales, at, j, point->point);
        /* Points are moved by a linear one's prediction, which must then hit the band. */
        if (!*at.is_set ||
            !(error_at(scales, at, j, point) <= (at.is_curved[j] ? largest_error : 1) * tolerance))
            return false;
    }
    return true;
}

/* Slopes by differences have lost some digits. */
void note_curvature(const equality_scales *scales, int run, const throng_evaluation *point)
{
    const double largest_error = 1e6; /* in roundings */
    for (int j = 0; j < scales->own_count; j++) {
        const anchor at = anchor_of(scales, run);
        if (!*at.is_set || at.is_curved[j])
            continue;
        const double *slopes = slopes_of(scales, at, j);
        const equality_scale here = scale_at(scales, slopes, point->point);
        const equality_scale there = scale_at(scales, slopes, at.point);
        const double rounding = here.rounding + there.rounding + DBL_EPSILON * fabs(at.values[j]);
        at.is_curved[j] = error_at(scales, at, j, point) >
                          fmin(largest_error * rounding, 1e-4 * (here.whole + there.whole));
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
    const known_equalities *known = subject;
    const equality_scales *scales = known->scales;
    const size_t dim = (size_t)scales->problem->space.dim;
    const throng_formula_list *formulas = &scales->problem->formulas;
    bool all_hold = true;
    for (int j = 0; j < scales->own_count; j++) {
        if (!is_known(scales, known->run, j))
            continue;
        const anchor at = anchor_of(scales, known->run);
        *values = predict(scales, at, j, x);
        all_hold = all_hold && fabs(*values) <= 1e-4 * own_tolerance(scales, at, j, x);
        memcpy(slopes, slopes_of(scales, at, j), dim * sizeof *slopes);
        values++;
        slopes += dim;
    }
    for (int i = 0; i < formulas->count; i++) {
        const throng_formula *of = &formulas->items[i];
        if (!of->is_equality)
            continue;
        const formula_value own = differentiate_formula(of, x, scales->tape, slopes);
        all_hold = all_hold && fabs(own.value) <= own.rounding;
        *values++ = own.value;
        slopes += dim;
    }
    return all_hold;
}

bool move_onto_equalities(const equality_scales *scales, int run, bool is_placed, double *x)
{
    int count = scales->formula_count;
    for (int j = 0; j < scales->own_count; j++)
        count += is_known(scales, run, j);
    if (!scales->projector || count == 0)
        return false;
    known_equalities known = {scales, run};
    const bool has_moved =
        !is_placed && project_point(scales->projector, count, linearise, &known, x);
    return close_gaps(scales->projector, count, linearise, &known, is_placed, x) || has_moved;
}

/* ---- Measuring ---- */

static const double probe_share = 1e-3; /* of a variable's size */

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
 * variable at 0 borrows its size from the others. Its second probe is on the other side, or else
 * far shorter. */
bool write_probe(const equality_scales *scales, int run, int index, double *x)
{
    const int variable = index / PROBES_PER_VARIABLE;
    const variable_space *space = &scales->problem->space;
    const anchor at = anchor_of(scales, run);
    const double own = at.point[variable];
    double size = variable_size(space, variable, own, point_size(space, at.point));
    for (int d = 0; own == 0 && d < space->dim; d++)
        size = fmax(size, fmin(fabs(at.point[d]), variable_range(space, variable)));
    const double moved = nearby_value(space, variable, own, probe_share * size);
    memcpy(x, at.point, (size_t)space->dim * sizeof *x);
    const double mirrored = own - (moved - own);
    const bool has_room = !space->lower || is_in_bounds(space, variable, mirrored);
    const double shorter =
        flags_of(space, variable) & THRONG_INTEGER ? own : own + 1e-5 * (moved - own);
    const double placed = index % PROBES_PER_VARIABLE == 0 ? moved : has_room ? mirrored : shorter;
    x[variable] = scales->f32 ? (float)placed : placed;
    return x[variable] != own;
}

/* Where a variable's two probes disagree, the equality bends within their step. That step, and not
 * the variable's size, is then its scale: an exponential would otherwise seem to allow anything. */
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
        double *kept = &slopes_of(scales, at, j)[d];
        const double gentler = fmin(fabs(slope), fabs(*kept));
        if (*kept == 0)
            *kept = isfinite(slope) ? slope : 0;
        else if (slope != 0 && fmax(fabs(slope), fabs(*kept)) > 2 * gentler)
            *kept = copysign(probe_share * gentler, *kept);
    }
}
