#include "steps.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "vectors.h"

/* ---- The state ---- */

static bool is_free(const throng_shape *shape, int d)
{
    return shape->lower[d] < shape->upper[d] && !(shape->flags && shape->flags[d] & THRONG_INTEGER);
}

int descent_count_free(const throng_shape *shape)
{
    int count = 0;
    for (int d = 0; d < shape->dim; d++)
        count += is_free(shape, d);
    return count;
}

static size_t exact_size(const throng_shape *shape)
{
    return shape->find_slopes ? (1 + (size_t)shape->constraint_count) * (size_t)shape->dim : 0;
}

size_t descent_bytes(const throng_shape *shape, const descent_model *model)
{
    const int free = descent_count_free(shape);
    const size_t n = (size_t)free;
    const size_t width = 1 + (size_t)shape->constraint_count;
    const size_t doubles = 3 * (size_t)shape->dim + (3 + n) * width + 6 * n + exact_size(shape) +
                           model->memory_size(free, shape->constraint_count);
    return sizeof(descent_state) + doubles * sizeof(double);
}

descent_view descent_view_of(const throng_host_search *search, const descent_model *model,
                             void *state)
{
    const throng_shape *shape = search->shape;
    descent_view view = {shape, search->lower, search->upper,
                         model, state,         .m = shape->constraint_count};
    if (view.own->n == 0)
        view.own->n = descent_count_free(shape);
    const size_t n = (size_t)(view.n = view.own->n);
    const size_t width = 1 + (size_t)view.m;
    double *next = (double *)(view.own + 1);
    view.axes = (int *)take(&next, n);
    view.x = take(&next, (size_t)shape->dim);
    view.kept_x = take(&next, (size_t)shape->dim);
    view.first_row = take(&next, (size_t)shape->dim);
    view.told_numbers = take(&next, width);
    view.numbers = take(&next, width);
    view.kept_numbers = take(&next, width);
    view.slopes = take(&next, width * n);
    view.units = take(&next, n);
    view.sizes = take(&next, n);
    view.direction = take(&next, n);
    view.step = take(&next, n);
    view.kept_gradient = take(&next, n);
    view.exact = take(&next, exact_size(shape));
    view.memory = next;
    return view;
}

static void enter(const descent_view *view, descent_phase phase, int rows)
{
    view->own->phase = (int)phase;
    view->own->wanted = rows;
    view->own->told = 0;
}

static void copy_row(const descent_view *view, double *to, const double *from)
{
    memcpy(to, from, (size_t)view->shape->dim * sizeof *to);
}

static double within_bounds(const descent_view *view, int d, double x)
{
    return x < view->lower[d] ? view->lower[d] : x > view->upper[d] ? view->upper[d] : x;
}

static void reset_model(const descent_view *view)
{
    memset(view->memory, 0, view->model->memory_size(view->n, view->m) * sizeof(double));
    view->own->updates = view->own->has_moved = view->own->has_gained = 0;
}

/* ---- Scales ----
 * A box may be far wider than its problem, since people write 1e10 for no bound at all. The size of
 * the point itself then says more, and failing that, the number 1. */

static void measure_units(const descent_view *view, double *units)
{
    double share = 0;
    double largest = 1;
    for (int i = 0; i < view->n; i++) {
        const int d = view->axes[i];
        share = fmax(share, fabs(view->x[d]) / (view->upper[d] - view->lower[d]));
        largest = fmax(largest, fabs(view->x[d]));
    }
    for (int i = 0; i < view->n; i++) {
        const double range = view->upper[view->axes[i]] - view->lower[view->axes[i]];
        units[i] = fmin(range, fmin(fmax(10 * share * range, 1), 1000 * largest));
    }
}

/* A variable's size is what its rounding errors, and so its differences' steps, go by. */
static void measure_sizes(const descent_view *view)
{
    measure_units(view, view->sizes);
    for (int i = 0; i < view->n; i++) {
        const int d = view->axes[i];
        const double own = fabs(view->x[d]);
        const double range = view->upper[d] - view->lower[d];
        view->sizes[i] = own > range ? sqrt(own) * sqrt(range) : fmax(own, 1e-3 * view->sizes[i]);
    }
}

/* ---- Sampling ---- */

enum { MOST_RUNGS = 24 };

static void begin_sampling(const descent_view *view, int rows)
{
    *view->own = (descent_state){.n = view->n,
                                 .order = 1,
                                 .margin = 1e-11,
                                 .cost = INFINITY,
                                 .kept_cost = INFINITY,
                                 .length = 1};
    for (int d = 0, i = 0; d < view->shape->dim; d++)
        if (is_free(view->shape, d))
            view->axes[i++] = d;
    reset_model(view);
    enter(view, DESCENT_SAMPLING, rows);
}

void descent_begin_at_starts(const descent_view *view, int count)
{
    begin_sampling(view, count);
    copy_row(view, view->x, view->lower);
}

/* In a wide box, most random starts are the best of a ladder that leads from one towards zero. */
void descent_begin(const descent_view *view, throng_host_search *search, const double *point)
{
    begin_sampling(view, 1);
    double farthest = 0;
    for (int d = 0; d < view->shape->dim; d++) {
        const double range = view->upper[d] - view->lower[d];
        view->x[d] = point ? point[d] : view->lower[d] + range * search->uniform(search);
        farthest = fmax(farthest, fabs(view->x[d] - within_bounds(view, d, 0)));
    }
    if (!point && farthest > 1e3 && (search->generation < 2 || search->uniform(search) < 0.75)) {
        view->own->wanted = (int)fmin(2 + log10(farthest), MOST_RUNGS);
        view->own->length = pow(farthest, -1.0 / (view->own->wanted - 1));
    }
}

static void write_sample(const descent_view *view, int index, double *row)
{
    copy_row(view, row, view->x);
    const double share = pow(view->own->length, index);
    for (int i = 0; share < 1 && i < view->n; i++) {
        const int d = view->axes[i];
        const double origin = within_bounds(view, d, 0);
        const double offset = row[d] - origin;
        row[d] = origin + copysign(fmax(share * fabs(offset), fmin(fabs(offset), 1e-3)), offset);
    }
}

/* ---- Probing ---- */

/* The two offsets of a variable's probes. They turn inward at a bound, and are exact in doubles. */
static void find_offsets(const descent_view *view, int i, double offsets[2])
{
    const int d = view->axes[i];
    const double x = view->x[d];
    const double step = fmin((view->own->is_coarse ? 4e-6 : 1.5e-8) * view->sizes[i],
                             (view->upper[d] - view->lower[d]) / 4);
    const double first = x + step <= view->upper[d] ? step : -step;
    const double second = within_bounds(view, d, x - first) == x - first ? -first : 2 * first;
    offsets[0] = (x + first) - x;
    offsets[1] = (x + second) - x;
}

static void write_probe(const descent_view *view, int index, double *row)
{
    const int i = index / view->own->order;
    const int d = view->axes[i];
    double offsets[2];
    find_offsets(view, i, offsets);
    copy_row(view, row, view->x);
    row[d] = within_bounds(view, d, row[d] + offsets[index % view->own->order]);
}

static void begin_probing(const descent_view *view)
{
    measure_sizes(view);
    if (!view->own->has_gradient)
        memset(view->slopes, 0, (1 + (size_t)view->m) * (size_t)view->n * sizeof(double));
    enter(view, DESCENT_PROBING, view->own->has_gradient ? 0 : view->own->order * view->n);
}

/* Adds a probe's term of the slope of the line, or the parabola, through the probes. */
static void take_probe(const descent_view *view)
{
    const int order = view->own->order;
    const int i = view->own->told / order;
    double offsets[2];
    find_offsets(view, i, offsets);
    const double own = offsets[view->own->told % order];
    const double other = offsets[1 - view->own->told % order];
    const double weight = view->units[i] / own * (order == 1 ? 1 : other / (other - own));
    for (int j = 0; j <= view->m; j++)
        view->slopes[(size_t)j * (size_t)view->n + i] +=
            weight * (view->told_numbers[j] - view->numbers[j]);
}

/* ---- Stepping ---- */

static void write_trial(const descent_view *view, double *row)
{
    copy_row(view, row, view->x);
    for (int i = 0; i < view->n; i++) {
        const int d = view->axes[i];
        const double step = view->own->length * view->direction[i];
        const double *wall = step < 0 ? view->lower : view->upper;
        row[d] = fabs(step) >= (1 - 1e-12) * fabs(descent_room(view, i, wall))
                     ? wall[d]
                     : within_bounds(view, d, row[d] + step * view->units[i]);
    }
}

/* Of a step along the direction, against the variables' sizes. */
static double relative_step(const descent_view *view, double length)
{
    double longest = 0;
    for (int i = 0; i < view->n; i++)
        longest =
            fmax(longest, fabs(length * view->direction[i]) * view->units[i] / view->sizes[i]);
    return longest;
}

static void keep(const descent_view *view, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    copy_row(view, view->kept_x, coordinates);
    memcpy(view->kept_numbers, view->told_numbers, (1 + (size_t)view->m) * sizeof(double));
    view->own->kept_cost = evaluation->cost;
    view->own->has_gradient = evaluation->gradient || view->shape->find_slopes;
    for (int i = 0; evaluation->gradient && i < view->n; i++)
        view->kept_gradient[i] = view->shape->sign * evaluation->gradient[view->axes[i]];
}

/* A trial costs one evaluation, and new slopes cost n. So a step that is good enough is still
 * improved, by the parabola through what is known, where the model allows that. */
static void take_trial(const descent_view *view, const double *coordinates,
                       const throng_evaluation *evaluation)
{
    enum { MOST_TRIALS = 16 };
    descent_state *own = view->own;
    const double merit =
        evaluation->cost < INFINITY ? view->model->merit(view, view->told_numbers) : INFINITY;
    const double length = own->length;
    const double bend = merit - own->merit - own->slope * length;
    const double best_share = bend > 0 ? -own->slope * length / (2 * bend) : INFINITY;
    const bool had_one = own->kept_length > 0;
    const bool is_kept =
        merit < own->kept_merit && (had_one || merit <= own->merit + 1e-4 * own->slope * length);
    if (is_kept) {
        keep(view, coordinates, evaluation);
        own->kept_merit = merit;
        own->kept_length = length;
    }
    bool goes_on = !had_one && !is_kept;
    if (is_kept && view->model->takes_any_length)
        goes_on = best_share > 4 || (!had_one && !own->has_gradient && fabs(best_share - 1) > 0.2);
    const double shortest = view->model->takes_any_length && merit < INFINITY ? 0.01 : 0.1;
    own->length *= is_kept ? fmin(best_share, 10) : fmin(fmax(best_share, shortest), 0.5);
    const double least_step = own->order == 1 && !own->has_gradient && own->kept_length == 0 &&
                                      own->cost < THRONG_INFEASIBLE_COST
                                  ? 1e-9
                                  : 1e-15;
    own->wanted +=
        goes_on && own->wanted < MOST_TRIALS && relative_step(view, own->length) > least_step;
}

/* ---- Between phases ---- */

static void move_to_kept(const descent_view *view)
{
    copy_row(view, view->x, view->kept_x);
    memcpy(view->numbers, view->kept_numbers, (1 + (size_t)view->m) * sizeof(double));
    view->own->cost = view->own->kept_cost;
}

static void take_gradient(const descent_view *view)
{
    const throng_shape *shape = view->shape;
    if (!shape->find_slopes) {
        for (int i = 0; view->own->has_gradient && i < view->n; i++)
            view->slopes[i] = view->kept_gradient[i] * view->units[i];
        return;
    }
    view->own->has_gradient = shape->find_slopes(shape, view->x, view->exact);
    double *slopes = view->slopes;
    for (size_t j = 0; j <= (size_t)view->m; j++)
        for (int i = 0; i < view->n; i++)
            *slopes++ = (j == 0 ? shape->sign : 1) * view->units[i] *
                        view->exact[j * (size_t)shape->dim + view->axes[i]];
}

static void after_sampling(const descent_view *view)
{
    if (!(view->own->kept_cost < INFINITY) || view->n == 0) {
        enter(view, DESCENT_ENDED, 0);
        return;
    }
    move_to_kept(view);
    measure_units(view, view->units);
    take_gradient(view);
    begin_probing(view);
}

/* The slopes led nowhere. Sharper ones may, or a fresh model. If neither does, the point is a
 * minimum or the objective is rough there. Only a descent that is near the record tries. */
static void recover(const descent_view *view, double record)
{
    descent_state *own = view->own;
    const bool lags =
        own->cost < THRONG_INFEASIBLE_COST && own->cost - record > 1e-5 * fabs(record);
    const bool is_infeasible = own->cost >= THRONG_INFEASIBLE_COST;
    const bool had_margin = own->margin > 0;
    if (is_infeasible) /* opposed constraints leave no room; noisy ones need more */
        own->margin = own->order == 1 ? 0 : 1e-8;
    if (!lags && own->order == 1 && !own->has_gradient) {
        own->order = 2;
        own->has_moved = false;
        begin_probing(view);
    } else if (!lags && !own->is_coarse && !own->has_gradient) {
        own->is_coarse = true;
        own->has_moved = false;
        begin_probing(view);
    } else if (is_infeasible && had_margin && own->has_gradient) {
        own->has_moved = false;
        enter(view, DESCENT_PROBING, 0);
    } else if (!lags && own->has_gained && own->updates > 0) {
        reset_model(view);
        enter(view, DESCENT_PROBING, 0); /* with the same slopes */
    } else {
        enter(view, DESCENT_ENDED, 0);
    }
}

static void after_probing(const descent_view *view, double record)
{
    descent_state *own = view->own;
    for (size_t i = 0; i < (1 + (size_t)view->m) * (size_t)view->n; i++)
        view->slopes[i] = isfinite(view->slopes[i]) ? view->slopes[i] : 0;
    const bool has_direction = view->model->direct(view);
    own->has_moved = false;
    if (!has_direction || !(-own->slope > DBL_EPSILON * fabs(own->merit)) ||
        !(relative_step(view, 1) > 1e-15)) {
        recover(view, record);
        return;
    }
    own->length = 1;
    own->kept_length = 0;
    own->kept_merit = own->merit;
    enter(view, DESCENT_STEPPING, 1);
}

static void after_stepping(const descent_view *view, double record)
{
    descent_state *own = view->own;
    if (own->kept_length == 0) {
        recover(view, record);
        return;
    }
    const double fall = own->cost - own->kept_cost;
    const bool is_feasible = fmax(own->cost, own->kept_cost) < THRONG_INFEASIBLE_COST;
    own->lagging =
        is_feasible && own->kept_cost - record > 1000 * fabs(fall) ? own->lagging + 1 : 0;
    for (int i = 0; i < view->n; i++)
        view->step[i] = (view->kept_x[view->axes[i]] - view->x[view->axes[i]]) / view->units[i];
    const double moved = relative_step(view, own->kept_length);
    move_to_kept(view);
    take_gradient(view);
    own->has_moved = true;
    /* Rounding errors grow with the number of terms. */
    const bool is_slight =
        own->merit - own->kept_merit < 1e-14 * view->n * fmax(view->n / 30.0, 1) * fabs(own->merit);
    own->has_gained |= !is_slight && moved > 1e-7;
    if (++own->iterations > 100 + 20 * view->n || own->lagging > 3)
        enter(view, DESCENT_ENDED, 0);
    else if (is_feasible &&
             (is_slight || moved < (own->order == 1 && !own->has_gradient ? 1e-7 : 1e-13)))
        recover(view, record);
    else
        begin_probing(view);
}

static void write_row(const descent_view *view, int index, double *row)
{
    if (view->own->phase == DESCENT_SAMPLING)
        write_sample(view, index, row);
    else if (view->own->phase == DESCENT_PROBING)
        write_probe(view, index, row);
    else
        write_trial(view, row);
}

int descent_ask(const descent_view *view, double record, double *rows, int most)
{
    descent_state *own = view->own;
    while (own->phase != DESCENT_ENDED && own->told == own->wanted) {
        if (own->phase == DESCENT_SAMPLING)
            after_sampling(view);
        else if (own->phase == DESCENT_PROBING)
            after_probing(view, record);
        else
            after_stepping(view, record);
    }
    const int count = own->wanted - own->told < most ? own->wanted - own->told : most;
    for (int row = 0; row < count; row++)
        write_row(view, own->told + row, rows + (size_t)row * (size_t)view->shape->dim);
    if (count > 0)
        copy_row(view, view->first_row, rows);
    return count;
}

/* By a migrant. An equality changes only the last bits of the first row. */
static bool is_replaced(const descent_view *view, const double *coordinates)
{
    for (int d = 0; d < view->shape->dim; d++)
        if (!(fabs(coordinates[d] - view->first_row[d]) <= 1e-12 * fabs(coordinates[d])))
            return true;
    return false;
}

void descent_tell(const descent_view *view, int row, const double *coordinates,
                  const throng_evaluation *evaluation)
{
    descent_state *own = view->own;
    if (row == 0)
        own->is_disturbed = own->phase != DESCENT_SAMPLING && is_replaced(view, coordinates);
    if (own->is_disturbed)
        return;
    const bool is_valid = evaluation->cost < INFINITY;
    view->told_numbers[0] = is_valid ? view->shape->sign * evaluation->value : NAN;
    for (int j = 0; j < view->m; j++)
        view->told_numbers[1 + j] = is_valid ? evaluation->constraints[j] : NAN;
    if (own->phase == DESCENT_PROBING)
        take_probe(view);
    else if (own->phase == DESCENT_STEPPING)
        take_trial(view, coordinates, evaluation);
    else if (evaluation->cost < own->kept_cost)
        keep(view, coordinates, evaluation);
    own->told++;
}

const double *descent_point(const descent_view *view)
{
    return view->own->cost < (view->m > 0 ? THRONG_INFEASIBLE_COST : INFINITY) ? view->x : NULL;
}
