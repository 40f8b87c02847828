/* What a form of objective implements so that a scorer's threads can call it. */
#ifndef THRONG_LIB_CPU_SCORER_TYPE_H
#define THRONG_LIB_CPU_SCORER_TYPE_H

#include "../memory.h"
#include "copies.h"
#include "scorer.h"
#include "thread_pool.h"

/* One thread's own. */
struct scorer_thread {
    _Alignas(CACHE_LINE) const host_scorer *scorer;
    call_slot *calls;
    int64_t part;      /* the first row of its part of a batch, while it scores that; else -1 */
    void *state;       /* the type's */
    void *tile;        /* of points as the objective takes them */
    double *point;     /* decoded */
    void *constraints; /* room for the most, in case the objective sets more than it should */
    double *numbers;   /* a value, and those constraints */
};

typedef struct scorer_type {
    /* Optional. Loads what the threads need, and corrects what the scorer says of the
     * objective and its `thread_count`, which may only fall. The second is called whatever the
     * outcome. */
    throng_status (*open)(host_scorer *scorer);
    void (*close)(host_scorer *scorer);

    /* One of these two. The first leaves the last point's constraints with the thread. The second
     * writes all the numbers of each point, and returns 0 unless the objective refuses. */
    void (*score)(scorer_thread *own, const void *points, int count, double *values);
    int (*score_batch)(scorer_thread *own, const double *points, int64_t count, double *numbers);

    /* Where the form can have such a thing. */
    double (*score_with_gradient)(scorer_thread *own, const double *x, double *gradient);
    double (*score_swap)(scorer_thread *own, const int *p, int i, int j);
    void (*choose_instance)(scorer_thread *own, int instance);
} scorer_type;

struct host_scorer {
    const throng_job *job;
    const scorer_type *type;
    void *state;                        /* the type's */
    size_t real_size;                   /* of the objective's coordinates, data and constraints */
    int point_threads;                  /* that one evaluation may use now; 0 if only ever one */
    bool takes_ints;                    /* as coordinates */
    bool has_static_state, takes_turns; /* as in code_copies */
    const char *note;                   /* likewise */

    int thread_count;
    scorer_thread *threads;
    char *arrays; /* of all the threads */
    thread_pool pool;
    call_group calls;

    loaded_code formulas_code;
    const throng_compiled_entry *formulas;
};

extern const scorer_type function_scorer, callback_scorer, constrained_scorer, permutation_scorer,
    batch_scorer, source_scorer;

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
