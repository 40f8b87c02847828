#include "scorer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/constraints.h>
#include <throng/detail/sizes.h>
#include <throng/detail/variable_maps.h>
#include <throng/support/error.h>

#include "../form.h"
#include "../plugin.h"
#include "reals.h"

bool scores_tiles(const throng_job *job)
{
    const objective_form *form = form_of(job->objective);
    const bool needs_mapping = job->scales || job->rules->is_constrained;
    return job->schedule != THRONG_SCHEDULE_SPLIT && !is_host_method(job->method) && form->scorer &&
           form->scorer->score && (form->is_compiled || !needs_mapping);
}

static throng_status allocate_arrays(host_scorer *scorer)
{
    const throng_job *job = scorer->job;
    const size_t tile_bytes =
        round_up((size_t)tile_rows(job->dim) * (size_t)job->dim * scorer->real_size, CACHE_LINE);
    const size_t point_bytes = round_up((size_t)job->dim * sizeof(double), CACHE_LINE);
    const size_t list_bytes = round_up((THRONG_MAX_CONSTRAINTS + 1) * sizeof(double), CACHE_LINE);
    const size_t thread_bytes = tile_bytes + point_bytes + 3 * list_bytes;
    TRY(throng_check_memory((double)thread_bytes * scorer->thread_count));
    scorer->arrays = allocate_aligned(thread_bytes * (size_t)scorer->thread_count);
    if (!scorer->arrays)
        return fail_memory();
    for (int i = 0; i < scorer->thread_count; i++) {
        scorer_thread *own = &scorer->threads[i];
        own->scorer = scorer;
        own->calls = &scorer->calls.slots[i];
        own->part = -1;
        own->tile = scorer->arrays + (size_t)i * thread_bytes;
        own->point = (double *)((char *)own->tile + tile_bytes);
        own->constraints = (char *)own->point + point_bytes;
        own->values = (char *)own->constraints + list_bytes;
        own->numbers = (double *)((char *)own->values + list_bytes);
    }
    return THRONG_OK;
}

static point_type type_of_points(const host_scorer *scorer)
{
    if (scorer->type->score_batch)
        return NO_POINT;
    if (scorer->takes_ints)
        return POINT_OF_INTS;
    return scorer->real_size == sizeof(float) ? POINT_OF_FLOATS : POINT_OF_DOUBLES;
}

throng_status scorer_create(const throng_job *job, host_scorer **created)
{
    const scorer_type *type = form_of(job->objective)->scorer;
    host_scorer *scorer = *created = malloc(sizeof *scorer);
    if (!scorer)
        return fail_memory();
    *scorer = (host_scorer){.job = job,
                            .type = type,
                            .real_size = sizeof(double),
                            .takes_ints = type->takes_ints,
                            .thread_count = job->objective->thread_safe ? job->threads : 1};
    scorer->threads = allocate_aligned((size_t)scorer->thread_count * sizeof *scorer->threads);
    if (!scorer->threads)
        return fail_memory();
    if (type->open)
        TRY(type->open(scorer));
    if (job->formulas && scores_tiles(job))
        TRY(load_formulas(job, &scorer->formulas_code, &scorer->formulas));
    TRY(open_calls(&scorer->calls, job, scorer->thread_count, type_of_points(scorer)));
    TRY(allocate_arrays(scorer));
    return thread_pool_init(&scorer->pool, scorer->thread_count) ? THRONG_OK : fail_memory();
}

void scorer_free(host_scorer *scorer)
{
    if (!scorer)
        return;
    close_calls(&scorer->calls);
    if (scorer->type->close)
        scorer->type->close(scorer);
    thread_pool_release(&scorer->pool);
    free(scorer->arrays);
    free(scorer->threads);
    unload_code(&scorer->formulas_code);
    free(scorer);
}

/* ---- On a worker's own thread ---- */

int *point_threads_of(host_scorer *scorer)
{
    return scorer && scorer->point_threads ? &scorer->point_threads : NULL;
}

static void begin_scoring(const scorer_thread *own)
{
    if (own->scorer->takes_turns)
        take_turn();
    begin_series(own->calls);
}

static void end_scoring(const scorer_thread *own)
{
    end_series(own->calls);
    if (own->scorer->takes_turns)
        end_turn();
}

double score_swap(const void *thread, const int *p, int i, int j)
{
    scorer_thread *own = (scorer_thread *)thread;
    begin_scoring(own);
    note_call(own->calls, p);
    const double delta = own->scorer->type->score_swap(own, p, i, j);
    end_scoring(own);
    return delta;
}

static void score_values(scorer_thread *own, const void *rows, size_t size, int count,
                         double *values)
{
    const host_scorer *scorer = own->scorer;
    const int elements = count * scorer->job->dim;
    const void *points = own->tile;
    if (scorer->takes_ints)
        reals_to_ints(own->tile, rows, size, elements);
    else
        points = reals_as(scorer->real_size, own->tile, rows, size, (size_t)elements);
    scorer->type->score(own, points, count, values);
}

/* With a spare one at the end. */
static void blank_list(const host_scorer *scorer, void *list, int count)
{
    for (int i = 0; i <= count; i++)
        if (scorer->real_size == sizeof(float))
            ((float *)list)[i] = NAN;
        else
            ((double *)list)[i] = NAN;
}

/* Returns whether the spare one is still blank. */
static bool take_list(const host_scorer *scorer, const void *list, int count, double *numbers)
{
    convert_reals(numbers, sizeof *numbers, list, scorer->real_size, (size_t)count);
    return isnan(scorer->real_size == sizeof(float) ? ((const float *)list)[count]
                                                    : ((const double *)list)[count]);
}

/* Writes a point's values and constraints. One that the objective leaves out stays NaN, and so does
 * a spare one unless it sets too many. Either way the point is invalid, not feasible. */
static void score_in_full(scorer_thread *own, const double *point, double *numbers)
{
    const host_scorer *scorer = own->scorer;
    const throng_objective *objective = scorer->job->objective;
    const int values = 1 + objective->further_values;
    blank_list(scorer, own->constraints, objective->constraints);
    blank_list(scorer, own->values, values);
    score_values(own, point, sizeof *point, 1, numbers);
    bool fits = take_list(scorer, own->constraints, objective->constraints, numbers + values);
    if (values > 1)
        fits &= take_list(scorer, own->values, values, numbers);
    if (!fits)
        numbers[0] = NAN;
}

static double score_ranking_key(scorer_thread *own, const void *row, size_t size)
{
    const host_scorer *scorer = own->scorer;
    const throng_job *job = scorer->job;
    convert_reals(own->point, sizeof *own->point, row, size, (size_t)job->dim);
    for (int d = 0; job->scales && d < job->dim; d++)
        own->point[d] = throng_decoded(&job->scales[d], own->point[d]);
    score_in_full(own, own->point, own->numbers);
    if (!job->rules->is_constrained)
        return own->numbers[0];
    double violation = 0;
    for (int i = 0; i < job->objective->constraints; i++)
        violation += throng_excess(own->numbers[1 + i], i >= job->objective->inequalities,
                                   job->rules->equality_tolerance);
    if (scorer->formulas)
        violation += scorer->formulas->score(own->point, job->dim, NULL, NULL, NULL);
    return throng_ranking_key(own->numbers[0], violation, job->rules->sign);
}

void score_tile(scorer_thread *own, const void *rows, size_t size, int count, double *values)
{
    const throng_job *job = own->scorer->job;
    begin_scoring(own);
    if (!job->scales && !job->rules->is_constrained)
        score_values(own, rows, size, count, values);
    else
        for (size_t row = 0; row < (size_t)count; row++)
            values[row] =
                score_ranking_key(own, (const char *)rows + row * (size_t)job->dim * size, size);
    end_scoring(own);
}

void score_tile_in_full(scorer_thread *own, const double *rows, int count, double *values,
                        double *numbers)
{
    const throng_job *job = own->scorer->job;
    const size_t width = 1 + (size_t)job->objective->constraints;
    begin_scoring(own);
    for (size_t row = 0; row < (size_t)count; row++) {
        values[row] = score_ranking_key(own, rows + row * (size_t)job->dim, sizeof *rows);
        memcpy(numbers + row * width, own->numbers, width * sizeof *numbers);
    }
    end_scoring(own);
}

/* A derivative that the objective leaves out is NaN, not stale. */
static double score_with_gradient(scorer_thread *own, const double *x, double *gradient)
{
    for (int d = 0; d < own->scorer->job->dim; d++)
        gradient[d] = NAN;
    note_call(own->calls, x);
    return own->scorer->type->score_with_gradient(own, x, gradient);
}

void score_tile_with_gradients(scorer_thread *own, const double *rows, int count, double *values,
                               double *gradients)
{
    const size_t dim = (size_t)own->scorer->job->dim;
    begin_scoring(own);
    for (size_t row = 0; row < (size_t)count; row++)
        values[row] = score_with_gradient(own, rows + row * dim, gradients + row * dim);
    end_scoring(own);
}

/* ---- A batch ---- */

/* Returns 0 unless a batch callback refuses. */
static int score_rows(scorer_thread *own, const double *points, int64_t count, double *numbers)
{
    const host_scorer *scorer = own->scorer;
    const throng_job *job = scorer->job;
    const int width = throng_numbers_per_point(job);
    if (job->with_gradient) {
        for (int64_t row = 0; row < count; row++, points += job->dim, numbers += width)
            *numbers = score_with_gradient(own, points, numbers + 1);
    } else if (scorer->type->score_batch) {
        note_call(own->calls, points);
        return scorer->type->score_batch(own, points, count, numbers);
    } else if (width == 1) {
        score_values(own, points, sizeof *points, (int)count, numbers);
    } else {
        for (int64_t row = 0; row < count; row++)
            score_in_full(own, points + row * job->dim, numbers + row * width);
    }
    return 0;
}

typedef struct batch_pass {
    const host_scorer *scorer;
    evaluation_batch *batch;
    atomic_int refusal;
} batch_pass;

static void score_part(void *context, int worker, int64_t first, int64_t count)
{
    batch_pass *pass = context;
    evaluation_batch *batch = pass->batch;
    scorer_thread *own = &pass->scorer->threads[worker];
    begin_work(own->calls);
    own->part = first;
    begin_scoring(own);
    const int refusal = score_rows(own, batch->points + first * pass->scorer->job->dim, count,
                                   numbers_of(batch, first));
    if (refusal)
        atomic_store(&pass->refusal, refusal);
    else
        mark_done(batch, first, count);
    own->part = -1;
    end_scoring(own);
    end_work(own->calls);
}

throng_status score_batch(host_scorer *scorer, evaluation_batch *batch, bool interruptible)
{
    const throng_job *job = scorer->job;
    batch_pass pass = {scorer, batch, 0};
    const parallel_task task = {
        .work = score_part,
        .context = &pass,
        .count = batch->count,
        .tile = scorer->type->score_batch ? 0 : tile_rows(job->dim),
        .weight = 1,
        .in_order = true,
        .job = interruptible ? job : NULL,
        .item_threads = point_threads_of(scorer),
    };
    thread_pool_run(&scorer->pool, &task);
    const int refusal = atomic_load(&pass.refusal);
    if (!refusal)
        return THRONG_OK;
    TRY(reset_batch(batch, batch->width)); /* which parts came first is a matter of timing */
    return fail(THRONG_ERROR_CALLBACK, "the batch callback returned %d", refusal);
}

void salvage_batch(const host_scorer *scorer, evaluation_batch *batch)
{
    for (int i = 0; i < scorer->thread_count; i++) {
        const scorer_thread *own = &scorer->threads[i];
        if (own->part >= 0)
            mark_done(batch, own->part, count_returned_calls(own->calls));
    }
}
