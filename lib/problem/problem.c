#include "problem.h"

#include <math.h>
#include <stdlib.h>

#include "../context.h"
#include "../error.h"
#include "../text.h"
#include "point_set.h"

enum { MAX_MILESTONES = 1024 };

throng_status throng_problem_create(throng_context *context, int dim, throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !problem)
        return fail_null();
    if (dim < 1 || dim > MAX_DIM)
        return fail(THRONG_ERROR_INPUT, "the dimension must be from 1 to %d, not %d", MAX_DIM, dim);
    throng_problem *created = calloc(1, sizeof *created);
    if (!created)
        return fail_memory();
    atomic_init(&created->references, 1);
    pthread_mutex_init(&created->entries_lock, NULL);
    retain_context(context);
    created->context = context;
    created->dim = dim;
    created->optimum = NAN;
    *problem = created;
    return THRONG_OK;
}

static const struct {
    const char *name, *in_words;
} kinds[] = {[KIND_REAL] = {"real", "real variables"},
             [KIND_PERMUTATION] = {"permutation", "permutations"},
             [KIND_ASSIGNMENT] = {"assignment", "permutations"},
             [KIND_POINTS] = {"points", "clusterings"},
             [KIND_TOUR] = {"tour", "tours"},
             [KIND_DEADLINES] = {"deadlines", "tours with deadlines"}};

const char *kind_name(problem_kind kind)
{
    return kinds[kind].name;
}

const char *throng_problem_kind(const throng_problem *problem)
{
    return problem ? kind_name(problem->kind) : NULL;
}

const char *searched_kind(const throng_problem *problem)
{
    return kind_name(problem->kind == KIND_ASSIGNMENT ? KIND_PERMUTATION : problem->kind);
}

const char *kind_in_words(const throng_problem *problem)
{
    return kinds[problem->kind].in_words;
}

void retain_problem(throng_problem *problem)
{
    atomic_fetch_add(&problem->references, 1);
}

void throng_problem_free(throng_problem *problem)
{
    if (!problem || atomic_fetch_sub(&problem->references, 1) > 1)
        return;
    free_objective(&problem->objective);
    free(problem->lower);
    free(problem->milestones);
    free_point_set(problem->points);
    free(problem->map);
    for (int d = 0; problem->names && d < problem->dim; d++)
        free(problem->names[d]);
    free(problem->names);
    free(problem->flags);
    free_formulas(&problem->formulas);
    free_words(problem->words);
    pthread_mutex_destroy(&problem->entries_lock);
    throng_context_free(problem->context);
    free(problem);
}

throng_status keep_if(throng_status status, throng_problem **problem)
{
    if (status != THRONG_OK) {
        throng_problem_free(*problem);
        *problem = NULL;
    }
    return status;
}

throng_status check_changeable(const throng_problem *problem)
{
    if (atomic_load(&problem->references) > 1)
        return fail(THRONG_ERROR_ORDER, "a problem cannot change while a solver of it exists");
    return THRONG_OK;
}

throng_status check_real_and_changeable(const throng_problem *problem, const char *what)
{
    if (problem->kind != KIND_REAL)
        return fail(THRONG_ERROR_INPUT, "a %s takes no %s",
                    permutes(problem) ? "permutation" : "clustering", what);
    return check_changeable(problem);
}

static throng_status check_bound_pair(int index, double lower, double upper)
{
    if (!isfinite(lower) || !isfinite(upper))
        return fail(THRONG_ERROR_INPUT, "variable %d: the bounds must be finite, not [%g, %g]",
                    index + 1, lower, upper);
    if (lower > upper)
        return fail(THRONG_ERROR_INPUT,
                    "variable %d: the lower bound %s is above the upper bound %s", index + 1,
                    spell_number(lower).text, spell_number(upper).text);
    return THRONG_OK;
}

/* A stride of 0 repeats one pair. The arrays may be the problem's own. */
static throng_status set_bounds(throng_problem *problem, const double *lower, const double *upper,
                                size_t stride)
{
    TRY(check_changeable(problem));
    if (problem->kind == KIND_POINTS)
        return fail(THRONG_ERROR_INPUT, "a clustering has no bounds to set");
    if (permutes(problem))
        return fail(THRONG_ERROR_INPUT, "a permutation has no bounds to set; items can be pinned");
    const size_t dim = (size_t)problem->dim;
    for (size_t d = 0; d < dim; d++)
        TRY(check_bound_pair((int)d, lower[d * stride], upper[d * stride]));
    double *bounds = malloc(2 * dim * sizeof *bounds);
    if (!bounds)
        return fail_memory();
    for (size_t d = 0; d < dim; d++) {
        bounds[d] = lower[d * stride];
        bounds[dim + d] = upper[d * stride];
    }
    free(problem->lower);
    problem->lower = bounds;
    problem->upper = bounds + dim;
    problem->optimum = NAN;
    return THRONG_OK;
}

throng_status throng_problem_set_bounds(throng_problem *problem, const double *lower,
                                        const double *upper)
{
    return problem && lower && upper ? set_bounds(problem, lower, upper, 1) : fail_null();
}

throng_status throng_problem_set_box(throng_problem *problem, double lower, double upper)
{
    return problem ? set_bounds(problem, &lower, &upper, 0) : fail_null();
}

throng_status throng_problem_set_maximize(throng_problem *problem, int maximize)
{
    if (!problem)
        return fail_null();
    TRY(check_changeable(problem));
    if (maximize && is_route(problem))
        return fail(THRONG_ERROR_INPUT, "a tour cannot be maximised");
    if (problem->maximize != (maximize != 0))
        problem->optimum = NAN;
    problem->maximize = maximize != 0;
    return THRONG_OK;
}

int throng_problem_dim(const throng_problem *problem)
{
    return problem ? problem->dim : 0;
}

const double *throng_problem_lower(const throng_problem *problem)
{
    return problem ? problem->lower : NULL;
}

const double *throng_problem_upper(const throng_problem *problem)
{
    return problem ? problem->upper : NULL;
}

double throng_problem_optimum(const throng_problem *problem)
{
    return problem ? problem->optimum : NAN;
}

void set_problem_optimum(throng_problem *problem, double value)
{
    problem->optimum = value;
}

throng_status throng_problem_set_milestones(throng_problem *problem, const double *values,
                                            int count)
{
    if (!problem || (!values && count > 0))
        return fail_null();
    TRY(check_changeable(problem));
    if (count < 0 || count > MAX_MILESTONES)
        return fail(THRONG_ERROR_INPUT, "a problem takes 0 to %d milestones, not %d",
                    MAX_MILESTONES, count);
    for (int i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return fail(THRONG_ERROR_INPUT, "milestone %d must be finite, not %g", i + 1,
                        values[i]);
    double *copy = calloc((size_t)count + 1, sizeof *copy);
    if (!copy)
        return fail_memory();
    for (int i = 0; i < count; i++)
        copy[i] = values[i];
    free(problem->milestones);
    problem->milestones = copy;
    problem->milestone_count = count;
    return THRONG_OK;
}
