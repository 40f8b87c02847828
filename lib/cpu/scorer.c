#include "scorer.h"

#include <stdatomic.h>
#include <stdlib.h>

#include <throng/detail/sizes.h>
#include <throng/detail/terms.h>

#include "../error.h"
#include "../form.h"
#include "reals.h"
#include "scorer_type.h"

bool scores_tiles(const throng_job *job)
{
    const objective_form *form = form_of(job->objective);
    const bool has_terms = job->scales || job->rules->is_constrained;
    return job->schedule != THRONG_SCHEDULE_SPLIT && form->scorer && form->scorer->score &&
           (form->is_compiled || !has_terms);
}

static throng_status allocate_arrays(host_scorer *scorer)
{
    const throng_job *job = scorer->job;
    const size_t tile_bytes =
        round_up((size_t)tile_rows(job->dim) * (size_t)job->dim * scorer->real_size, CACHE_LINE);
    const size_t point_bytes = round_up((size_t)job->dim * sizeof(double), CACHE_LINE);
    const size_t list_bytes = round_up((THRONG_MAX_CONSTRAINTS + 1) * sizeof(double), CACHE_LINE);
    const size_t thread_bytes = tile_bytes + point_bytes + 2 * list_bytes;
    TRY(check_free_memory((double)thread_bytes * scorer->thread_count));
    scorer->arrays = allocate_aligned(thread_bytes * (size_t)scorer->thread_count);
    if (!scorer->arrays)
        return fail_memory();
    for (int i = 0; i < scorer->thread_count; i++) {
        scorer_thread *own = &scorer->threads[i];
        own->scorer = scorer;
        own->tile = scorer->arrays + (size_t)i * thread_bytes;
        own->point = (double *)((char *)own->tile + tile_bytes);
        own->constraints = (char *)own->point + point_bytes;
        own->numbers = (double *)((char *)own->constraints + list_bytes);
    }
    return THRONG_OK;
}

static throng_status prepare(host_scorer *scorer)
{
    const throng_job *job = scorer->job;
    scorer->threads = allocate_aligned((size_t)scorer->thread_count * sizeof *scorer->threads);
    if (!scorer->threads)
        return fail_memory();
    if (scorer->type->open)
        TRY(scorer->type->open(scorer));
    if (job->formulas && scores_tiles(job))
        TRY(load_formulas(job, &scorer->formulas_code, &scorer->formulas));
    TRY(allocate_arrays(scorer));
    return crew_init(&scorer->crew, scorer->thread_count) ? THRONG_OK : fail_memory();
}

throng_status scorer_create(const throng_job *job, host_scorer **scorer)
{
    *scorer = malloc(sizeof **scorer);
    if (!*scorer)
        return fail_memory();
    **scorer = (host_scorer){.job = job,
                             .type = form_of(job->objective)->scorer,
                             .real_size = sizeof(double),
                             .thread_count = job->objective->thread_safe ? job->threads : 1};
    const throng_status status = prepare(*scorer);
    if (status != THRONG_OK) {
        scorer_free(*scorer);
        *scorer = NULL;
    }
    return status;
}

void scorer_free(host_scorer *scorer)
{
    if (!scorer)
        return;
    if (scorer->type->close)
        scorer->type->close(scorer);
    crew_release(&scorer->crew);
    free(scorer->arrays);
    free(scorer->threads);
    unload_code(&scorer->formulas_code);
    free(scorer);
}

/* ---- On a worker's own thread ---- */

scorer_thread *thread_of(const host_scorer *scorer, int worker)
{
    return &scorer->threads[worker];
}

void choose_instance(scorer_thread *own, int instance)
{
    own->scorer->type->choose_instance(own, instance);
}

double score_swap(const void *thread, const int *p, int i, int j)
{
    scorer_thread *own = (scorer_thread *)thread;
    return own->scorer->type->score_swap(own, p, i, j);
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

/* Writes a point's value and constraints. One that the objective leaves out stays NaN, and so does
 * a spare one unless it sets too many. Either way the point is invalid, not feasible. */
static void score_in_full(scorer_thread *own, const double *point, double *numbers)
{
    const host_scorer *scorer = own->scorer;
    const int count = scorer->job->objective->constraints;
    const bool f32 = scorer->real_size == sizeof(float);
    float *floats = own->constraints;
    double *doubles = own->constraints;
    for (int i = 0; i <= count; i++)
        if (f32)
            floats[i] = NAN;
        else
            doubles[i] = NAN;
    score_values(own, point, sizeof *point, 1, numbers);
    if (!isnan(f32 ? floats[count] : doubles[count]))
        numbers[0] = NAN;
    convert_reals(numbers + 1, sizeof *numbers, own->constraints, scorer->real_size, (size_t)count);
}

static double score_standing(scorer_thread *own, const void *row, size_t size)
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
        violation += scorer->formulas->score(own->point, job->dim, NULL, NULL);
    return throng_standing(own->numbers[0], violation, job->rules->sign);
}

void score_tile(scorer_thread *own, const void *rows, size_t size, int count, double *values)
{
    const throng_job *job = own->scorer->job;
    if (!job->scales && !job->rules->is_constrained) {
        score_values(own, rows, size, count, values);
        return;
    }
    for (int row = 0; row < count; row++)
        values[row] =
            score_standing(own, (const char *)rows + (size_t)row * (size_t)job->dim * size, size);
}

/* A derivative that the objective leaves out is NaN, not stale. */
double score_with_gradient(scorer_thread *own, const double *x, double *gradient)
{
    for (int d = 0; d < own->scorer->job->dim; d++)
        gradient[d] = NAN;
    return own->scorer->type->score_with_gradient(own, x, gradient);
}

/* ---- A batch ---- */

typedef struct batch {
    const host_scorer *scorer;
    const double *points;
    double *values;
    atomic_int refusal; /* what a batch callback returned, if not 0 */
} batch;

static void score_part(void *context, int worker, int64_t first, int64_t count)
{
    batch *whole = context;
    const host_scorer *scorer = whole->scorer;
    const throng_job *job = scorer->job;
    scorer_thread *own = thread_of(scorer, worker);
    const double *points = whole->points + first * job->dim;
    const int width = throng_numbers_per_point(job);
    double *values = whole->values + first * width;
    if (job->with_gradient) {
        for (int64_t row = 0; row < count; row++, points += job->dim, values += width)
            *values = score_with_gradient(own, points, values + 1);
    } else if (scorer->type->score_batch) {
        const int refusal = scorer->type->score_batch(own, points, count, values);
        if (refusal)
            atomic_store(&whole->refusal, refusal);
    } else if (width == 1) {
        score_values(own, points, sizeof *points, (int)count, values);
    } else {
        for (int64_t row = 0; row < count; row++)
            score_in_full(own, points + row * job->dim, values + row * width);
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the values are written through `whole` */
throng_status score_batch(host_scorer *scorer, const double *points, int64_t *count, double *values,
                          bool interruptible)
{
    const throng_job *job = scorer->job;
    batch whole = {scorer, points, values, 0};
    const crew_task task = {
        .work = score_part,
        .context = &whole,
        .count = *count,
        .tile = scorer->type->score_batch ? 0 : tile_rows(job->dim),
        .weight = 1,
        .in_order = true,
        .job = interruptible ? job : NULL,
    };
    *count = crew_run(&scorer->crew, &task);
    const int refusal = atomic_load(&whole.refusal);
    if (refusal)
        return fail(THRONG_ERROR_CALLBACK, "the batch callback returned %d", refusal);
    return THRONG_OK;
}
