/* The objectives that are functions of the calling program. */
#include <math.h>

#include "scorer.h"

static const throng_objective *objective_of(const scorer_thread *own)
{
    return own->scorer->job->objective;
}

static double call_gradient(scorer_thread *own, const double *x, double *gradient)
{
    const throng_objective *objective = objective_of(own);
    return objective->gradient(x, own->scorer->job->dim, gradient, objective->gradient_user);
}

/* ---- A point at a time ---- */

static double call_function(scorer_thread *own, const void *x, int dim)
{
    return objective_of(own)->function(x, dim);
}

static void score_by_function(scorer_thread *own, const void *points, int count, double *values)
{
    score_each(own, points, count, values, call_function);
}

const scorer_type function_scorer = {.score = score_by_function,
                                     .score_with_gradient = call_gradient};

static double call_callback(scorer_thread *own, const void *x, int dim)
{
    return objective_of(own)->callback(x, dim, objective_of(own)->user);
}

static void score_by_callback(scorer_thread *own, const void *points, int count, double *values)
{
    score_each(own, points, count, values, call_callback);
}

const scorer_type callback_scorer = {.score = score_by_callback,
                                     .score_with_gradient = call_gradient};

/* ---- With constraints ---- */

static double call_constrained(scorer_thread *own, const void *x, int dim)
{
    return objective_of(own)->constrained(x, dim, own->constraints, objective_of(own)->user);
}

static void score_constrained(scorer_thread *own, const void *points, int count, double *values)
{
    score_each(own, points, count, values, call_constrained);
}

const scorer_type constrained_scorer = {.score = score_constrained};

/* ---- With several objectives ---- */

static double call_objectives(scorer_thread *own, const void *x, int dim)
{
    double *values = own->values;
    objective_of(own)->objectives(x, dim, values, own->constraints, objective_of(own)->user);
    return *values;
}

static void score_objectives(scorer_thread *own, const void *points, int count, double *values)
{
    score_each(own, points, count, values, call_objectives);
}

const scorer_type objectives_scorer = {.score = score_objectives};

/* ---- Permutations ---- */

static double call_permutation(scorer_thread *own, const void *p, int n)
{
    return objective_of(own)->permutation(p, n, objective_of(own)->user);
}

static void score_permutations(scorer_thread *own, const void *points, int count, double *values)
{
    score_each(own, points, count, values, call_permutation);
}

static double call_swap_delta(scorer_thread *own, const int *p, int i, int j)
{
    return objective_of(own)->swap_delta(p, own->scorer->job->dim, i, j, objective_of(own)->user);
}

const scorer_type permutation_scorer = {
    .takes_ints = true, .score = score_permutations, .score_swap = call_swap_delta};

/* ---- Many points at a time ---- */

static int call_batch(scorer_thread *own, const double *points, int64_t count, double *numbers)
{
    const throng_job *job = own->scorer->job;
    for (int64_t i = 0; i < count * throng_numbers_per_point(job); i++)
        numbers[i] = NAN; /* so that a value left out is invalid, not stale */
    return job->objective->batch(points, count, job->dim, numbers, job->objective->user);
}

const scorer_type batch_scorer = {.score_batch = call_batch, .score_with_gradient = call_gradient};
