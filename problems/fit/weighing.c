#include "weighing.h"

#include <stdlib.h>

#include <throng/support/error.h>
#include <throng/support/memory.h>
#include <throng/support/text.h>
#include <throng/team.h>

#include "kernels/loss.h"

/* In standard deviations. With these, each loss is 95% efficient for normal errors. */
static const double bends[] = {[FIT_SOFT_L1] = 1.287, [FIT_HUBER] = 1.345, [FIT_CAUCHY] = 2.385};

static size_t cell_count(const weighing *own)
{
    return (size_t)own->layout->stride * (size_t)own->model->response_count;
}

throng_status open_weighing(const fit_model *model, row_layout *layout, weighing *own)
{
    *own = (weighing){model, .layout = layout};
    TRY(throng_check_memory(4.0 * (double)cell_count(own) * sizeof(double)));
    own->scales = calloc((size_t)layout->group_count, sizeof(double));
    own->ties = calloc((size_t)layout->group_count, sizeof(double));
    own->variables = calloc((size_t)fitted_variable(model) + 1, sizeof(double));
    own->sizes = calloc(cell_count(own) + 1, sizeof(double));
    if (!own->scales || !own->ties || !own->variables || !own->sizes ||
        !(own->roots = calloc(cell_count(own) + 1, sizeof(double))))
        return fail_memory();
    memcpy(own->roots, roots_of(model, layout), cell_count(own) * sizeof(double));
    return THRONG_OK;
}

void release_weighing(weighing *own)
{
    if (own->roots)
        memcpy(roots_of(own->model, own->layout), own->roots, cell_count(own) * sizeof(double));
    free(own->roots);
    free(own->scales);
    free(own->ties);
    free(own->variables);
    free(own->sizes);
}

static measurement_walk walk_of(const weighing *own, group_pool pool)
{
    return walk_measurements(own->model, own->layout, pool);
}

/* ---- Formulas of `fitted` ---- */

/* NaN unless the weight is positive and finite. */
static double root_at(const weighing *own, const measurement_walk *at, double fitted)
{
    const fit_model *model = own->model;
    const int place = model->responses[at->response].weight;
    if (place == NONE)
        return 1;
    const throng_formula *of = &model->formulas.items[place];
    for (const throng_formula_step *step = of->steps; step < of->steps + of->count; step++)
        if (step->operation == THRONG_STEP_VARIABLE)
            own->variables[step->index] =
                step->index == fitted_variable(model)
                    ? fitted
                    : model->request->columns[step->index].values[own->layout->origins[at->row]];
    const double weight = throng_formula_value(of, own->variables);
    return weight > 0 && weight < INFINITY ? sqrt(weight) : NAN;
}

/* Where a measurement gives no weight, as 0 does for 1/fitted, it gets the least. */
static void weigh_by_measurements(const weighing *own, group_pool pool)
{
    const double *measured = measured_of(own->model, own->layout);
    double least = INFINITY;
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);)
        least = fmin(least, root_at(own, &at, measured[at.cell]));
    for (measurement_walk at = walk_of(own, pool); least < INFINITY && next_measurement(&at);)
        own->roots[at.cell] = fmax(root_at(own, &at, measured[at.cell]), least);
}

static bool weigh_by_fit(const weighing *own, group_pool pool, const double *fitted, double stride)
{
    bool has_changed = false;
    for (measurement_walk at = walk_of(own, pool); !has_changed && next_measurement(&at);)
        has_changed = fabs(root_at(own, &at, fitted[at.cell]) / own->roots[at.cell] - 1) > 1e-7;
    for (measurement_walk at = walk_of(own, pool); has_changed && next_measurement(&at);) {
        const double ratio = root_at(own, &at, fitted[at.cell]) / own->roots[at.cell];
        own->roots[at.cell] *= isnan(ratio) ? 1 : stride == 1 ? ratio : pow(ratio, stride);
    }
    return has_changed;
}

/* ---- The scale ---- */

/* The least, middle or greatest measurement, if over a tenth of them but not all are just that; or
 * else NaN. Zeros below a threshold are met all but exactly, and say nothing of the noise. */
static double find_tie(const weighing *own, group_pool pool)
{
    const double *measured = measured_of(own->model, own->layout);
    size_t count = 0;
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);)
        own->sizes[count++] = measured[at.cell];
    double tie = NAN;
    size_t most = count / 10 + 2;
    for (int place = 0; place < 3; place++) {
        const double value =
            order_statistic(own->sizes, count, floor(place / 2.0 * (double)(count - 1)));
        size_t equal = 0;
        for (size_t i = 0; i < count; i++)
            equal += own->sizes[i] == value;
        if (equal > most && equal < count) {
            most = equal;
            tie = value;
        }
    }
    return tie;
}

/* From the median size of the residuals, or without a fit of the steps from row to row. The
 * smallest are left out, since each parameter can make one vanish. Exact data would take it down to
 * the model's own noise. */
static double find_scale(const weighing *own, group_pool pool, const double *fitted)
{
    const fit_request *request = own->model->request;
    if (!is_robust(request))
        return 1;
    if (request->options[FIT_OPTION_LOSS_SCALE].present)
        return request->options[FIT_OPTION_LOSS_SCALE].number;
    const double *measured = measured_of(own->model, own->layout);
    size_t count = 0;
    double last = 0;
    double squares = 0;
    double misses = 0;
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);) {
        const double value = measured[at.cell];
        if (value == own->ties[*pool.groups])
            continue;
        const double size = own->roots[at.cell] * fabs(value - (fitted ? fitted[at.cell] : last));
        own->sizes[count] = size < INFINITY ? size : 0;
        misses += own->sizes[count++];
        squares += pow(own->roots[at.cell] * value, 2);
        last = value;
    }
    const double vanishing = fmin(unknown_count(request, pool.count) - 1, (double)count - 1);
    const double left_out = fitted ? fmax(vanishing, 0) : 0;
    const double median = order_statistic(own->sizes, count, (left_out + (double)count - 1) / 2);
    const double noise = own->model->state_count > 0 ? 1e-8 : 1e-13;
    const double least = fitted
                             ? noise * fmax(sqrt(squares / (double)count), misses / (double)count)
                             : 1e-3 * misses / (double)count;
    const double deviation = fmax(median / 0.6744897501960817, least);
    return bends[loss_of(request)] * (deviation > 0 ? deviation : 1);
}

/* A group's size, against which rounding is judged, is in the units of its sum. */
static void fold_in_scale(const weighing *own, group_pool pool, double scale)
{
    const double *measured = measured_of(own->model, own->layout);
    const bool are_counts = loss_of(own->model->request) == FIT_POISSON;
    double *folded = roots_of(own->model, own->layout);
    for (int i = 0; i < pool.count; i++) {
        own->scales[pool.groups[i]] = scale;
        own->layout->groups[pool.groups[i]].size = 0;
    }
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);) {
        const double root = folded[at.cell] = own->roots[at.cell] / scale;
        const double value = measured[at.cell];
        const fit_term term = fit_term_of(are_counts ? FIT_SQUARES : loss_of(own->model->request),
                                          value, 0, root, false);
        own->layout->groups[at.group].size +=
            are_counts ? root * root * value : pow(root * value * term.steepness, 2);
    }
}

void weigh_first(const weighing *own, group_pool pool)
{
    if (weighs_by_fit(own->model))
        weigh_by_measurements(own, pool);
    for (int i = 0; i < pool.count && is_robust(own->model->request); i++)
        own->ties[pool.groups[i]] = i > 0 ? own->ties[*pool.groups] : find_tie(own, pool);
    fold_in_scale(own, pool, find_scale(own, pool, NULL));
}

/* The data fix a scale to two digits at best, so four are plenty. */
bool reweigh(const weighing *own, group_pool pool, const double *fitted, double stride)
{
    const bool has_changed = weighs_by_fit(own->model) && weigh_by_fit(own, pool, fitted, stride);
    const double scale = own->scales[*pool.groups];
    const double ratio = find_scale(own, pool, fitted) / scale;
    const bool is_rescaled = fabs(ratio - 1) > 1e-4;
    if (has_changed || is_rescaled)
        fold_in_scale(own, pool, is_rescaled ? scale * pow(ratio, stride) : scale);
    return has_changed || is_rescaled;
}

/* ---- The outcome ---- */

/* A value that is 0 whatever the parameters, and was measured so, needs no weight. */
static void check_weights(const weighing *own, group_pool pool, const double *fitted,
                          fit_results *results)
{
    const double *measured = measured_of(own->model, own->layout);
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);) {
        if (!isnan(root_at(own, &at, fitted[at.cell])) || fitted[at.cell] == measured[at.cell])
            continue;
        for (const int *g = pool.groups; g < pool.groups + pool.count; g++) {
            results->groups[*g].state = THRONG_FIT_INVALID_DATA;
            results->groups[*g].faulty_row = own->layout->origins[at.row];
            results->faults[*g] =
                throng_format("the weight must be positive and finite, but fitted is %s",
                              throng_spell(fitted[at.cell]).text);
        }
        return;
    }
}

/* Huber's (1981, section 7.6), for a variance that is the sum over the degrees of freedom. */
static dispersion robust_dispersion(const weighing *own, group_pool pool, const double *fitted)
{
    const fit_request *request = own->model->request;
    const double *measured = measured_of(own->model, own->layout);
    double count = 0;
    double sum = 0;
    double pulls = 0;
    double curvatures[2] = {0}; /* and their squares */
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);) {
        count++;
        const double residual =
            own->roots[at.cell] * (measured[at.cell] - fitted[at.cell]) / own->scales[at.group];
        const fit_bend bend = fit_robust_bend(loss_of(request), residual);
        sum += bend.share * residual * residual;
        pulls += pow(bend.pull * residual, 2);
        curvatures[0] += bend.curvature;
        curvatures[1] += bend.curvature * bend.curvature;
    }
    const double mean = curvatures[0] > 0 ? curvatures[0] / count : NAN;
    const double correction = 1 + unknown_count(request, pool.count) / count *
                                      (curvatures[1] / count / (mean * mean) - 1);
    const double of_profiles = correction * (sum > 0 ? pulls / sum : 1) / mean;
    return (dispersion){of_profiles * correction / mean, of_profiles};
}

dispersion sum_up(const weighing *own, group_pool pool, const double *fitted, fit_results *results)
{
    const fit_request *request = own->model->request;
    const double *measured = measured_of(own->model, own->layout);
    const double scale = own->scales[*pool.groups];
    if (weighs_by_fit(own->model))
        check_weights(own, pool, fitted, results);
    for (const int *g = pool.groups; g < pool.groups + pool.count; g++) {
        throng_fit_group *result = &results->groups[*g];
        result->rss = 0;
        result->loss = scale * scale * own->layout->groups[*g].elites[0].rss;
        result->loss_scale = is_robust(request) ? scale : NAN;
    }
    double pearson = 0;
    double freedom = -unknown_count(request, pool.count);
    for (measurement_walk at = walk_of(own, pool); next_measurement(&at);) {
        freedom++;
        const double square = pow(own->roots[at.cell] * (measured[at.cell] - fitted[at.cell]), 2);
        results->groups[at.group].rss += square;
        pearson += square > 0 ? square / fitted[at.cell] : 0;
    }
    for (const int *g = pool.groups; g < pool.groups + pool.count; g++)
        results->groups[*g].deviation = is_robust(request) ? scale / bends[loss_of(request)]
                                        : loss_of(request) == FIT_POISSON && freedom > 0
                                            ? sqrt(pearson / freedom)
                                            : NAN;
    return is_robust(request) ? robust_dispersion(own, pool, fitted) : (dispersion){1, 1};
}
