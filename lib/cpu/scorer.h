/* A job's objective, in any form that this process can call, ready for job->threads threads. It
 * brings points into the objective's types, and its type has what differs between forms. */
#ifndef THRONG_LIB_CPU_SCORER_H
#define THRONG_LIB_CPU_SCORER_H

#include "../batch.h"
#include "../calls.h"
#include "copies.h"
#include "thread_pool.h"

typedef struct host_scorer host_scorer;
typedef struct scorer_thread scorer_thread;

/* One thread's own. */
struct scorer_thread {
    _Alignas(CACHE_LINE) const host_scorer *scorer;
    call_slot *calls;
    int64_t part;      /* the first row of its part of a batch, while it scores that; else -1 */
    void *state;       /* the type's */
    void *tile;        /* of points as the objective takes them */
    double *point;     /* decoded */
    void *constraints; /* room for the most, in case the objective sets more than it should */
    void *values;      /* likewise, for several objectives */
    double *numbers;   /* a value, and those constraints */
};

/* What a form of objective implements so that a scorer's threads can call it. */
typedef struct scorer_type {
    bool takes_ints; /* as coordinates */

    /* Optional. Loads what the threads need, and corrects what the scorer says of the
     * objective and its `thread_count`, which may only fall. The second is called whatever the
     * outcome. */
    throng_status (*open)(host_scorer *scorer);
    void (*close)(host_scorer *scorer);

    /* One of these two. The first leaves the last point's constraints, and several
     * objectives' values, with the thread. The second
     * writes all the numbers of each point, and returns 0 unless the objective refuses. */
    void (*score)(scorer_thread *own, const void *points, int count, double *values);
    int (*score_batch)(scorer_thread *own, const double *points, int64_t count, double *numbers);

    /* Where the form can have such a thing. */
    double (*score_with_gradient)(scorer_thread *own, const double *x, double *gradient);
    double (*score_swap)(scorer_thread *own, const int *p, int i, int j);
    void (*choose_instance)(scorer_thread *own, int instance); /* whose data it is to read */
} scorer_type;

struct host_scorer {
    const throng_job *job;
    const scorer_type *type;
    void *state;       /* the type's */
    size_t real_size;  /* of the objective's coordinates, data and constraints */
    int point_threads; /* that one evaluation may use now; 0 if only ever one */
    bool takes_ints;   /* as coordinates */
    bool takes_turns;  /* as in code_copies */
    const char *note;  /* why the threads are fewer than the job's; or NULL */

    int thread_count; /* that may score at once */
    scorer_thread *threads;
    char *arrays; /* of all the threads */
    thread_pool pool;
    call_group calls;

    loaded_code formulas_code;
    const throng_compiled_entry *formulas;
};

extern const scorer_type function_scorer, callback_scorer, constrained_scorer, permutation_scorer,
    objectives_scorer, batch_scorer, source_scorer;

/* Whether a method's tiles can be scored where they lie, by score_tile. */
bool scores_tiles(const throng_job *job);

/* Call scorer_free whatever the outcome. */
throng_status scorer_create(const throng_job *job, host_scorer **created);
void scorer_free(host_scorer *scorer);

/* Scores a batch whose rows are pending, on threads where that is allowed and pays. If
 * `interruptible`, an interruption leaves some so. */
throng_status score_batch(host_scorer *scorer, evaluation_batch *batch, bool interruptible);
/* Once that is frozen, marks the rows that its threads had finished. */
void salvage_batch(const host_scorer *scorer, evaluation_batch *batch);

/* For a parallel_task whose items are points; NULL unless one evaluation can use several threads.
 */
int *point_threads_of(host_scorer *scorer);

/* ---- On a worker's own thread ---- */

/* Scores up to a tile of a method's rows, with elements of `size` bytes. Under constraints the
 * values are ranking keys. */
void score_tile(scorer_thread *own, const void *rows, size_t size, int count, double *values);

/* The same in f64, with each row's own value and constraints in `numbers`. */
void score_tile_in_full(scorer_thread *own, const double *rows, int count, double *values,
                        double *numbers);

/* The same in f64, with a row of `gradients` for each. */
void score_tile_with_gradients(scorer_thread *own, const double *rows, int count, double *values,
                               double *gradients);

/* The objective's swap delta, for a run's frame, whose `objective` is a scorer_thread. */
double score_swap(const void *thread, const int *p, int i, int j);

typedef double point_scorer(scorer_thread *own, const void *point, int dim);

/* The loop of a type's `score`, into which `score_point` is inlined. */
static inline void score_each(scorer_thread *own, const void *points, int count, double *values,
                              point_scorer *score_point)
{
    const host_scorer *scorer = own->scorer;
    const int dim = scorer->job->dim;
    const size_t row_bytes = (size_t)dim * (scorer->takes_ints ? sizeof(int) : scorer->real_size);
    call_slot *calls = own->calls;
    const char *point = points;
    for (int row = 0; row < count; row++, point += row_bytes) {
        note_call(calls, point);
        values[row] = score_point(own, point, dim);
    }
}

#endif
