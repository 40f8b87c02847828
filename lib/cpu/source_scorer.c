/* An objective in C source, compiled for the CPU, with its data and its scratch. */
#include <stdlib.h>

#include <throng/support/error.h>

#include "reals.h"
#include "scorer.h"

/* Laid out as throng_data is, whatever its members' names and precision. */
typedef struct data_view {
    void *scratch;
    struct {
        void *values;
        int rows, columns;
    } arrays[THRONG_MAX_DATA_ARRAYS];
} data_view;

/* One thread's own. Its scratch follows it. */
typedef struct source_thread {
    _Alignas(CACHE_LINE) const throng_compiled_entry *entry;
    data_view data;
} source_thread;

typedef struct loaded_source {
    loaded_code code;
    code_copies copies;
    data_view data; /* of the first instance */
    char *threads;
} loaded_source;

static throng_status copy_data(const host_scorer *scorer, data_view *data)
{
    const throng_objective *objective = scorer->job->objective;
    for (int i = 0; i < objective->data_count; i++) {
        const throng_data_array *array = &objective->data[i];
        data->arrays[i].rows = array->rows;
        data->arrays[i].columns = array->columns;
        const size_t count = (size_t)array->rows * (size_t)array->columns;
        data->arrays[i].values =
            copy_reals(scorer->real_size, array->values, count * (size_t)scorer->job->instances);
        if (!data->arrays[i].values)
            return fail_memory();
    }
    return THRONG_OK;
}

static throng_status equip_threads(host_scorer *scorer, loaded_source *source)
{
    const size_t scratch_bytes =
        round_up((size_t)scorer->job->objective->scratch * scorer->real_size, CACHE_LINE);
    const size_t thread_bytes = sizeof(source_thread) + scratch_bytes;
    TRY(throng_check_memory((double)thread_bytes * scorer->thread_count));
    source->threads = allocate_aligned(thread_bytes * (size_t)scorer->thread_count);
    if (!source->threads)
        return fail_memory();
    for (int i = 0; i < scorer->thread_count; i++) {
        source_thread *own = (source_thread *)(source->threads + (size_t)i * thread_bytes);
        *own = (source_thread){unit_for(&source->copies, i), source->data};
        if (own->entry->threads)
            *own->entry->threads = &scorer->point_threads;
        own->data.scratch = scratch_bytes ? own + 1 : NULL;
        scorer->threads[i].state = own;
    }
    return THRONG_OK;
}

static throng_status open_source(host_scorer *scorer)
{
    loaded_source *source = scorer->state = calloc(1, sizeof *source);
    if (!source)
        return fail_memory();
    const throng_compiled_entry *entry = NULL;
    TRY(load_objective(scorer->job, &source->code, &entry));
    TRY(make_copies(&source->code, entry, scorer->thread_count, &source->copies));
    scorer->thread_count = source->copies.threads;
    scorer->takes_turns = source->copies.takes_turns;
    scorer->note = source->copies.note;
    scorer->point_threads = entry->threads != NULL;
    scorer->real_size = (size_t)entry->real_size;
    scorer->takes_ints = scorer->job->objective->permutes;
    TRY(copy_data(scorer, &source->data));
    return equip_threads(scorer, source);
}

static void close_source(host_scorer *scorer)
{
    loaded_source *source = scorer->state;
    if (!source)
        return;
    free(source->threads);
    for (int i = 0; i < THRONG_MAX_DATA_ARRAYS; i++)
        free(source->data.arrays[i].values);
    release_copies(&source->copies);
    unload_code(&source->code);
    free(source);
}

static void choose_data(scorer_thread *own, int instance)
{
    const host_scorer *scorer = own->scorer;
    const data_view *first = &((const loaded_source *)scorer->state)->data;
    data_view *data = &((source_thread *)own->state)->data;
    for (int i = 0; i < scorer->job->objective->data_count; i++) {
        const size_t count = (size_t)data->arrays[i].rows * (size_t)data->arrays[i].columns;
        data->arrays[i].values =
            (char *)first->arrays[i].values + (size_t)instance * count * scorer->real_size;
    }
}

static double call_objective(scorer_thread *own, const void *x, int dim)
{
    const source_thread *source = own->state;
    return source->entry->score(x, dim, &source->data, own->values, own->constraints);
}

static void score_by_source(scorer_thread *own, const void *points, int count, double *values)
{
    score_each(own, points, count, values, call_objective);
}

static double call_gradient(scorer_thread *own, const double *x, double *gradient)
{
    const source_thread *source = own->state;
    return source->entry->score_with_gradient(x, own->scorer->job->dim, &source->data, gradient);
}

static double call_swap_delta(scorer_thread *own, const int *p, int i, int j)
{
    const source_thread *source = own->state;
    return source->entry->score_swap(p, own->scorer->job->dim, i, j, &source->data);
}

const scorer_type source_scorer = {.open = open_source,
                                   .close = close_source,
                                   .score = score_by_source,
                                   .score_with_gradient = call_gradient,
                                   .score_swap = call_swap_delta,
                                   .choose_instance = choose_data};
