#include "scorer.h"

#include <stdatomic.h>
#include <stdlib.h>

#include <throng/detail/sizes.h>
#include <throng/detail/terms.h>

#include "../error.h"
#include "../memory.h"
#include "code.h"
#include "crew.h"
#include "reals.h"

/* Laid out as throng_data is, whatever its members' names and precision. */
typedef struct data_view {
    void *scratch;
    struct {
        void *values;
        int rows, columns;
    } arrays[THRONG_MAX_DATA_ARRAYS];
} data_view;

/* One thread's own. Its arrays, and then the scratch, follow it. */
typedef struct workspace {
    _Alignas(CACHE_LINE) data_view data;
    void *tile;
    double *point;     /* decoded */
    void *constraints; /* room for the most, in case the objective sets more than it should */
    double *numbers;   /* a value, and those constraints */
} workspace;

struct host_scorer {
    const throng_job *job;
    loaded_code code, formulas_code;
    const throng_compiled_entry *entry, *formulas; /* for source */
    size_t real_size;                              /* of the coordinates that the objective takes */
    data_view data;
    char *workspaces;
    size_t workspace_bytes;
    thread_crew crew;
};

static workspace *workspace_of(const host_scorer *scorer, int worker)
{
    return (workspace *)(scorer->workspaces + (size_t)worker * scorer->workspace_bytes);
}

static throng_status copy_data(host_scorer *scorer)
{
    const throng_objective *objective = scorer->job->objective;
    for (int i = 0; i < objective->data_count; i++) {
        const throng_data_array *array = &objective->data[i];
        scorer->data.arrays[i].rows = array->rows;
        scorer->data.arrays[i].columns = array->columns;
        const size_t count = (size_t)array->rows * (size_t)array->columns;
        scorer->data.arrays[i].values =
            copy_reals(scorer->real_size, array->values, count * (size_t)scorer->job->instances);
        if (!scorer->data.arrays[i].values)
            return fail_memory();
    }
    return THRONG_OK;
}

static throng_status allocate_workspaces(host_scorer *scorer, int threads)
{
    const throng_job *job = scorer->job;
    const size_t tile_bytes =
        round_up((size_t)tile_rows(job->dim) * (size_t)job->dim * scorer->real_size, CACHE_LINE);
    const size_t scratch_bytes =
        round_up((size_t)job->objective->scratch * scorer->real_size, CACHE_LINE);
    const size_t point_bytes = round_up((size_t)job->dim * sizeof(double), CACHE_LINE);
    const size_t list_bytes = round_up((THRONG_MAX_CONSTRAINTS + 1) * sizeof(double), CACHE_LINE);
    const size_t array_bytes = tile_bytes + point_bytes + 2 * list_bytes;
    scorer->workspace_bytes = sizeof(workspace) + array_bytes + scratch_bytes;
    TRY(check_free_memory((double)scorer->workspace_bytes * threads));
    scorer->workspaces = allocate_aligned(scorer->workspace_bytes * (size_t)threads);
    if (!scorer->workspaces)
        return fail_memory();
    for (int worker = 0; worker < threads; worker++) {
        workspace *own = workspace_of(scorer, worker);
        own->tile = own + 1;
        own->point = (double *)((char *)own->tile + tile_bytes);
        own->constraints = (char *)own->point + point_bytes;
        own->numbers = (double *)((char *)own->constraints + list_bytes);
        own->data = scorer->data;
        own->data.scratch = scratch_bytes ? (char *)own->tile + array_bytes : NULL;
    }
    return THRONG_OK;
}

static throng_status prepare(host_scorer *scorer)
{
    const throng_job *job = scorer->job;
    if (job->objective->form == THRONG_FORM_SOURCE) {
        TRY(load_objective(job, &scorer->code, &scorer->entry));
        scorer->real_size = (size_t)scorer->entry->real_size;
        TRY(copy_data(scorer));
        if (job->formulas && job->schedule != THRONG_SCHEDULE_SPLIT)
            TRY(load_formulas(job, &scorer->formulas_code, &scorer->formulas));
    }
    const int threads = job->objective->thread_safe ? job->threads : 1;
    TRY(allocate_workspaces(scorer, threads));
    return crew_init(&scorer->crew, threads) ? THRONG_OK : fail_memory();
}

throng_status scorer_create(const throng_job *job, host_scorer **scorer)
{
    *scorer = calloc(1, sizeof **scorer);
    if (!*scorer)
        return fail_memory();
    (*scorer)->job = job;
    (*scorer)->real_size = sizeof(double);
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
    crew_release(&scorer->crew);
    free(scorer->workspaces);
    for (int i = 0; i < THRONG_MAX_DATA_ARRAYS; i++)
        free(scorer->data.arrays[i].values);
    unload_code(&scorer->code);
    unload_code(&scorer->formulas_code);
    free(scorer);
}

void choose_instance(const host_scorer *scorer, int worker, int instance)
{
    data_view *own = &workspace_of(scorer, worker)->data;
    for (int i = 0; i < scorer->job->objective->data_count; i++) {
        const size_t count = (size_t)own->arrays[i].rows * (size_t)own->arrays[i].columns;
        own->arrays[i].values =
            (char *)scorer->data.arrays[i].values + (size_t)instance * count * scorer->real_size;
    }
}

static void score_permutations(const host_scorer *scorer, const workspace *own, const char *rows,
                               size_t size, int count, double *values)
{
    const throng_objective *objective = scorer->job->objective;
    const int n = scorer->job->dim;
    int *p = own->tile;
    for (int row = 0; row < count; row++, rows += (size_t)n * size) {
        reals_to_ints(p, rows, size, n);
        values[row] = scorer->entry ? scorer->entry->score(p, n, &own->data, NULL)
                                    : objective->permutation(p, n, objective->user);
    }
}

double score_swap(const void *opened, const int *p, int i, int j)
{
    const host_scorer *scorer = opened;
    const throng_objective *objective = scorer->job->objective;
    const int n = scorer->job->dim;
    return scorer->entry ? scorer->entry->score_swap(p, n, i, j, &scorer->data)
                         : objective->swap_delta(p, n, i, j, objective->user);
}

static void score_values(const host_scorer *scorer, const workspace *own, const void *rows,
                         size_t size, int count, double *values)
{
    const throng_objective *objective = scorer->job->objective;
    const int dim = scorer->job->dim;
    if (objective->form == THRONG_FORM_PERMUTATION || (scorer->entry && objective->permutes)) {
        score_permutations(scorer, own, rows, size, count, values);
        return;
    }
    const char *x = reals_as(scorer->real_size, own->tile, rows, size, (size_t)count * (size_t)dim);
    for (int row = 0; row < count; row++, x += (size_t)dim * scorer->real_size) {
        if (scorer->entry)
            values[row] = scorer->entry->score(x, dim, &own->data, own->constraints);
        else if (objective->form == THRONG_FORM_FUNCTION)
            values[row] = objective->function((const double *)x, dim);
        else if (objective->form == THRONG_FORM_CONSTRAINED)
            values[row] =
                objective->constrained((const double *)x, dim, own->constraints, objective->user);
        else
            values[row] = objective->callback((const double *)x, dim, objective->user);
    }
}

/* Writes a point's value and constraints. One that the objective leaves out stays NaN, and so does
 * a spare one unless it sets too many. Either way the point is invalid, not feasible. */
static void score_in_full(const host_scorer *scorer, const workspace *own, const double *point,
                          double *numbers)
{
    const int count = scorer->job->objective->constraints;
    const bool f32 = scorer->real_size == sizeof(float);
    float *floats = own->constraints;
    double *doubles = own->constraints;
    for (int i = 0; i <= count; i++)
        if (f32)
            floats[i] = NAN;
        else
            doubles[i] = NAN;
    score_values(scorer, own, point, sizeof *point, 1, numbers);
    if (!isnan(f32 ? floats[count] : doubles[count]))
        numbers[0] = NAN;
    convert_reals(numbers + 1, sizeof *numbers, own->constraints, scorer->real_size, (size_t)count);
}

static double score_standing(const host_scorer *scorer, const workspace *own, const void *row,
                             size_t size)
{
    const throng_job *job = scorer->job;
    convert_reals(own->point, sizeof *own->point, row, size, (size_t)job->dim);
    for (int d = 0; job->scales && d < job->dim; d++)
        own->point[d] = throng_decoded(&job->scales[d], own->point[d]);
    score_in_full(scorer, own, own->point, own->numbers);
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

void score_tile(const host_scorer *scorer, int worker, const void *rows, size_t size, int count,
                double *values)
{
    const throng_job *job = scorer->job;
    const workspace *own = workspace_of(scorer, worker);
    if (!job->scales && !job->rules->is_constrained) {
        score_values(scorer, own, rows, size, count, values);
        return;
    }
    for (int row = 0; row < count; row++)
        values[row] = score_standing(
            scorer, own, (const char *)rows + (size_t)row * (size_t)job->dim * size, size);
}

/* A derivative that the objective leaves out is NaN, not stale. */
double score_with_gradient(const host_scorer *scorer, int worker, const double *x, double *gradient)
{
    const throng_objective *objective = scorer->job->objective;
    const int dim = scorer->job->dim;
    for (int d = 0; d < dim; d++)
        gradient[d] = NAN;
    return scorer->entry ? scorer->entry->score_with_gradient(
                               x, dim, &workspace_of(scorer, worker)->data, gradient)
                         : objective->gradient(x, dim, gradient, objective->gradient_user);
}

typedef struct batch {
    const host_scorer *scorer;
    const double *points;
    double *values;
    atomic_int refusal; /* what a batch callback returned, if not 0 */
} batch;

static void score_part(void *context, int worker, int64_t first, int64_t count)
{
    batch *whole = context;
    const throng_job *job = whole->scorer->job;
    const double *points = whole->points + first * job->dim;
    const int width = throng_numbers_per_point(job);
    double *values = whole->values + first * width;
    if (job->with_gradient) {
        for (int64_t row = 0; row < count; row++, points += job->dim, values += width)
            *values = score_with_gradient(whole->scorer, worker, points, values + 1);
        return;
    }
    if (job->objective->form != THRONG_FORM_BATCH) {
        const workspace *own = workspace_of(whole->scorer, worker);
        if (width == 1)
            score_values(whole->scorer, own, points, sizeof *points, (int)count, values);
        for (int64_t row = 0; width > 1 && row < count; row++)
            score_in_full(whole->scorer, own, points + row * job->dim, values + row * width);
        return;
    }
    for (int64_t i = 0; i < count * width; i++)
        values[i] = NAN; /* so that a value left out is invalid, not stale */
    const int refusal =
        job->objective->batch(points, count, job->dim, values, job->objective->user);
    if (refusal)
        atomic_store(&whole->refusal, refusal);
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
        .tile = job->objective->form == THRONG_FORM_BATCH ? 0 : tile_rows(job->dim),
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
