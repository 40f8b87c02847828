/* Merges the runs' fronts, and measures each. It needs nothing but the runs' results and histories,
 * so those may have come from other ranks. */
#include <stdlib.h>

#include <throng/support/error.h>

#include "../fronts/measures.h"
#include "solver.h"

static void *renew(void *array, size_t count, size_t size)
{
    free(array);
    return malloc((count + 1) * size);
}

throng_status resize_front(const throng_solver *solver, presented_front *front, int size)
{
    const throng_problem *problem = solver->problem;
    front->points = renew(front->points, (size_t)size, (size_t)problem->space.dim * sizeof(double));
    front->values =
        renew(front->values, (size_t)size, (size_t)count_objectives(problem) * sizeof(double));
    front->size = front->points && front->values ? size : 0;
    return front->size == size ? THRONG_OK : fail_memory();
}

void apply_signs(const throng_solver *solver, const double *from, double *to)
{
    for (int m = 0; m < count_objectives(solver->problem); m++)
        to[m] = sign_of(solver->problem, m) * from[m];
}

/* All runs' fronts, one after another. */
typedef struct pooled_fronts {
    cost_rows rows;
    double *costs;
    const double **points;
} pooled_fronts;

static throng_status pool_fronts(const throng_solver *solver, pooled_fronts *pool)
{
    const throng_result *runs = solver->results.runs;
    const size_t objectives = (size_t)count_objectives(solver->problem);
    size_t count = 0;
    for (int run = 0; run < solver->fronts.count; run++)
        count += (size_t)runs[run].front_size;
    pool->costs = calloc(count + 1, objectives * sizeof(double));
    pool->points = calloc(count + 1, sizeof *pool->points);
    if (!pool->costs || !pool->points)
        return fail_memory();
    pool->rows = (cost_rows){pool->costs, (int)count, (int)objectives};
    count = 0;
    for (const throng_result *run = runs; run < runs + solver->fronts.count; run++)
        for (size_t i = 0; i < (size_t)run->front_size; i++, count++) {
            apply_signs(solver, run->front_values + i * objectives,
                        pool->costs + count * objectives);
            pool->points[count] = run->front_points + i * (size_t)solver->problem->space.dim;
        }
    return THRONG_OK;
}

/* Of a result that has its front, whose costs these are. */
static throng_status measure(const throng_solver *solver, cost_rows front, throng_result *result)
{
    const true_front *truth = solver->problem->true_front;
    const cost_scale *scale = &solver->fronts.scale;
    if (front.count == 0) {
        result->best_value = result->search_value = result->best_point ? 0 : NAN;
        return THRONG_OK;
    }
    cost_scale own;
    TRY(find_own_scale(front, &own));
    result->knee = find_knee(front, &own);
    result->best_point =
        result->front_points + (size_t)result->knee * (size_t)solver->problem->space.dim;
    result->constraints = NULL;
    result->igd_plus =
        truth ? measure_igd_plus(front, (cost_rows){truth->costs, truth->count, front.objectives},
                                 scale)
              : NAN;
    TRY(measure_hypervolume(front, scale, &result->best_value));
    result->search_value = result->best_value;
    return THRONG_OK;
}

static throng_status merge(throng_solver *solver, const pooled_fronts *pool)
{
    search_fronts *own = &solver->fronts;
    presented_front *merged = &own->presented[own->count];
    const size_t dim = (size_t)solver->problem->space.dim;
    const size_t objectives = (size_t)pool->rows.objectives;
    int32_t *listed = NULL;
    int count = 0;
    throng_status status = choose_subset(pool->rows, front_size_of(solver),
                                         solver->done ? THOROUGHLY : ROUGHLY, &listed, &count);
    if (status == THRONG_OK)
        status = resize_front(solver, merged, count);
    for (size_t i = 0; status == THRONG_OK && i < (size_t)count; i++) {
        memcpy(merged->points + i * dim, pool->points[listed[i]], dim * sizeof(double));
        memcpy(merged->values + i * objectives, row_at(pool->rows, listed[i]),
               objectives * sizeof(double));
    }
    free(listed);
    TRY(status);
    const cost_rows front = {merged->values, count, (int)objectives};
    const true_front *truth = solver->problem->true_front;
    if (truth)
        own->scale = truth->scale;
    else
        TRY(find_own_scale(front, &own->scale));
    own->merged = (throng_result){
        .front_size = count, .front_points = merged->points, .front_values = merged->values};
    status = measure(solver, front, &own->merged);
    for (size_t i = 0; i < (size_t)count; i++)
        apply_signs(solver, merged->values + i * objectives, merged->values + i * objectives);
    return status;
}

static void add_step(presented_front *front, throng_result *result, history_entry entry,
                     double volume)
{
    front->trace_evaluations[result->trace_length] = entry.evaluations;
    front->trace_seconds[result->trace_length] = entry.seconds;
    front->trace_values[result->trace_length++] = volume;
}

/* The gains in the history, and then the result's own front. */
static throng_status make_trace(throng_solver *solver, int run)
{
    presented_front *front = &solver->fronts.presented[run];
    throng_result *result = &solver->results.runs[run];
    const number_log history = history_of(&solver->fronts, run);
    history_entry entry;
    size_t steps = 1;
    for (size_t place = 0; next_entry(history, result->objective_count, &place, &entry);)
        steps++;
    result->trace_evaluations = front->trace_evaluations =
        renew(front->trace_evaluations, steps, sizeof(int64_t));
    result->trace_values = front->trace_values = renew(front->trace_values, steps, sizeof(double));
    result->trace_seconds = front->trace_seconds =
        renew(front->trace_seconds, steps, sizeof(double));
    if (!front->trace_evaluations || !front->trace_values || !front->trace_seconds)
        return fail_memory();
    double record = -1;
    for (size_t place = 0;
         solver->done && next_entry(history, result->objective_count, &place, &entry);) {
        double volume = 0;
        TRY(measure_hypervolume(entry.front, &solver->fronts.scale, &volume));
        if (entry.front.count > 0 && volume > record && volume < result->best_value &&
            entry.evaluations < result->evaluations)
            add_step(front, result, entry, record = volume);
    }
    add_step(front, result, (history_entry){result->evaluations, .seconds = result->seconds},
             result->best_value);
    return THRONG_OK;
}

static throng_status measure_pool(throng_solver *solver, const pooled_fronts *pool)
{
    TRY(merge(solver, pool));
    cost_rows front = {pool->costs, 0, pool->rows.objectives};
    for (int run = 0; run < solver->fronts.count; run++) {
        throng_result *result = &solver->results.runs[run];
        front.costs = row_at(front, front.count);
        front.count = result->front_size;
        result->trace_length = 0;
        if (solver->fronts.count == 1 && front.count > 0)
            present_merged_front(solver, result);
        else
            TRY(measure(solver, front, result));
        result->best_evaluation = front.count > 0 ? result->evaluations : result->best_evaluation;
        if (front.count > 0 && solver->common[OPTION_TRACE].integer)
            TRY(make_trace(solver, run));
    }
    return THRONG_OK;
}

throng_status measure_fronts(throng_solver *solver)
{
    if (solver->fronts.count == 0)
        return THRONG_OK;
    pooled_fronts pool = {0};
    throng_status status = pool_fronts(solver, &pool);
    if (status == THRONG_OK)
        status = measure_pool(solver, &pool);
    free(pool.costs);
    free((void *)pool.points);
    return status;
}

void present_merged_front(const throng_solver *solver, throng_result *summary)
{
    const throng_result *merged = &solver->fronts.merged;
    if (merged->front_size == 0)
        return;
    summary->front_size = merged->front_size;
    summary->front_points = merged->front_points;
    summary->front_values = merged->front_values;
    summary->knee = merged->knee;
    summary->constraints = NULL;
    summary->best_point = merged->best_point;
    summary->best_value = summary->search_value = merged->best_value;
    summary->igd_plus = merged->igd_plus;
}
