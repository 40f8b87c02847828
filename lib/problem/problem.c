#include "problem.h"

#include <math.h>
#include <stdlib.h>

#include <throng/support/error.h>

#include "../context.h"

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
    created->space.dim = dim;
    throng_problem_set_type(created, NULL, NULL);
    created->optimum = NAN;
    *problem = created;
    return THRONG_OK;
}

void retain_problem(throng_problem *problem)
{
    atomic_fetch_add(&problem->references, 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
void throng_problem_free(throng_problem *problem)
{
    if (!problem || atomic_fetch_sub(&problem->references, 1) > 1)
        return;
    throng_problem_free(problem->earlier);
    free_objective(&problem->objective);
    if (problem->type.free_details)
        problem->type.free_details(problem->details);
    release_space(&problem->space);
    throng_labels_free(&problem->items);
    throng_labels_free(&problem->places);
    free_kept_files(problem->files);
    free(problem->milestones);
    free(problem->true_front);
    for (int m = 0; m < THRONG_MAX_OBJECTIVES; m++)
        free(problem->objective_names[m]);
    throng_free_formulas(&problem->formulas);
    throng_free_formulas(&problem->formula);
    free_words(problem->words);
    pthread_mutex_destroy(&problem->entries_lock);
    throng_context_free(problem->context);
    free(problem);
}

throng_status throng_problem_keep_if(throng_status status, throng_problem **problem)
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

/* ---- Variables ---- */

static throng_status set_bounds(throng_problem *problem, const double *lower, const double *upper,
                                size_t stride)
{
    if (permutes(problem) && !problem->type.owns_variables)
        return fail(THRONG_ERROR_INPUT, "a permutation has no bounds to set; items can be pinned");
    TRY(check_real_and_changeable(problem, "bounds"));
    TRY(bound_space(&problem->space, lower, upper, stride));
    forget_optimum(problem);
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

throng_status throng_problem_replace_range(throng_problem *problem, int index, double lower,
                                           double upper)
{
    TRY(problem ? check_changeable(problem) : fail_null());
    return bound_variable(&problem->space, index, lower, upper);
}

throng_status throng_problem_set_variable(throng_problem *problem, int index, const char *name,
                                          unsigned flags)
{
    TRY(problem ? check_real_and_changeable(problem, "variables to describe") : fail_null());
    const unsigned before = throng_problem_variable_flags(problem, index);
    TRY(describe_variable(&problem->space, index, name, flags));
    if ((flags ^ before) & THRONG_INTEGER)
        forget_optimum(problem);
    return THRONG_OK;
}

static bool has_variable(const throng_problem *problem, int index)
{
    return problem && index >= 0 && index < problem->space.dim;
}

const char *throng_problem_variable_name(const throng_problem *problem, int index)
{
    return has_variable(problem, index) && problem->space.names ? problem->space.names[index]
                                                                : NULL;
}

unsigned throng_problem_variable_flags(const throng_problem *problem, int index)
{
    return has_variable(problem, index) ? flags_of(&problem->space, index) : 0;
}

/* ---- The rest ---- */

int throng_problem_maximizes(const throng_problem *problem)
{
    return throng_problem_maximizes_objective(problem, 0);
}

throng_status set_directions(throng_problem *problem, unsigned maximized)
{
    TRY(check_changeable(problem));
    const bool turns = (problem->maximized ^ maximized) & ((1U << count_objectives(problem)) - 1);
    if (turns && check_open(problem, problem->type.owns_direction, "other direction") != THRONG_OK)
        return fail(THRONG_ERROR_INPUT, "%s cannot be %s", problem->type.noun,
                    maximized & 1 ? "maximised" : "minimised");
    if (turns)
        forget_optimum(problem);
    problem->maximized = maximized;
    return THRONG_OK;
}

throng_status throng_problem_set_maximize(throng_problem *problem, int maximize)
{
    return problem ? set_directions(problem, maximize ? ~0U : 0) : fail_null();
}

int throng_problem_dim(const throng_problem *problem)
{
    return problem ? problem->space.dim : 0;
}

const double *throng_problem_lower(const throng_problem *problem)
{
    return problem ? problem->space.lower : NULL;
}

const double *throng_problem_upper(const throng_problem *problem)
{
    return problem ? problem->space.upper : NULL;
}

double throng_problem_optimum(const throng_problem *problem)
{
    return problem ? problem->optimum : NAN;
}

void set_problem_optimum(throng_problem *problem, double value)
{
    problem->optimum = value;
}

void forget_optimum(throng_problem *problem)
{
    problem->optimum = NAN;
    free(problem->true_front);
    problem->true_front = NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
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
    TRY(problem->earlier ? throng_problem_set_milestones(problem->earlier, values, count)
                         : THRONG_OK);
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
