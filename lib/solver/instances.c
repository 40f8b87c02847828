/* The problems that share a solver's launches. Its own is the first instance. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>

#include "../memory.h"
#include "solver.h"

static bool same_data_shapes(const throng_objective *a, const throng_objective *b)
{
    bool same = a->data_count == b->data_count && a->scratch == b->scratch;
    for (int i = 0; same && i < a->data_count; i++)
        same = strcmp(a->data[i].name, b->data[i].name) == 0 &&
               a->data[i].rows == b->data[i].rows && a->data[i].columns == b->data[i].columns;
    return same;
}

static bool is_real_source(const throng_problem *problem)
{
    return is_real(problem) && problem->space.lower && !problem->space.flags &&
           problem->objective.constraints + problem->formulas.count == 0 && !has_front(problem) &&
           form_of(&problem->objective)->is_compiled;
}

/* NULL if nothing does. */
static const char *what_differs(const throng_problem *a, const throng_problem *b)
{
    if (a->space.dim != b->space.dim ||
        memcmp(a->space.lower, b->space.lower, 2 * (size_t)a->space.dim * sizeof *a->space.lower) !=
            0)
        return "bounds";
    if (sign_of(a, 0) != sign_of(b, 0))
        return "direction";
    if (strcmp(a->objective.entry, b->objective.entry) != 0 ||
        strcmp(a->objective.source.text, b->objective.source.text) != 0)
        return "source";
    if (!same_data_shapes(&a->objective, &b->objective))
        return "names and sizes of data arrays";
    return a->milestone_count != b->milestone_count ? "number of milestones" : NULL;
}

static throng_status check_fused(const throng_solver *solver, bool caller_evaluates)
{
    if (solver->method->ask)
        return fail(THRONG_ERROR_INPUT, "the host method %s takes one problem at a time",
                    solver->method->name);
    if (caller_evaluates || solver->common[OPTION_SCHEDULE].integer == THRONG_SCHEDULE_SPLIT)
        return fail(THRONG_ERROR_INPUT,
                    "a solver of several problems cannot ask and tell, or use schedule=split");
    return THRONG_OK;
}

throng_status throng_solver_add_problem(throng_solver *solver, throng_problem *problem,
                                        int64_t first_run)
{
    if (!solver || !problem)
        return fail_null();
    TRY(check_not_begun(solver));
    TRY(check_fused(solver, false));
    TRY(throng_parse_option(&common_options[OPTION_FIRST_RUN], integer_option(first_run).text,
                            &(throng_setting){0}));
    if (!is_real_source(solver->problem) || !is_real_source(problem))
        return fail(THRONG_ERROR_INPUT, "only problems with bounds and an objective of real "
                                        "variables in C source, without constraints, integers or "
                                        "log scales, can share a solver");
    const char *difference = what_differs(solver->problem, problem);
    if (difference)
        return fail(THRONG_ERROR_INPUT, "problems that share a solver need the same %s",
                    difference);
    instance *added = reallocarray(solver->added, (size_t)solver->added_count + 1, sizeof *added);
    if (!added)
        return fail_memory();
    retain_problem(problem);
    added[solver->added_count++] = (instance){problem, first_run};
    solver->added = added;
    return THRONG_OK;
}

instance instance_at(const throng_solver *solver, int index)
{
    return index > 0 ? solver->added[index - 1]
                     : (instance){solver->problem, solver->common[OPTION_FIRST_RUN].integer};
}

static size_t values_in(const throng_data_array *array)
{
    return (size_t)array->rows * (size_t)array->columns;
}

static throng_status stack_data(const throng_solver *solver, job_plan *plan)
{
    throng_objective *stacked = &plan->stacked;
    *stacked = solver->problem->objective;
    plan->job.objective = stacked;
    size_t count = 1;
    for (int array = 0; array < stacked->data_count; array++)
        count += (size_t)plan->job.instances * values_in(&stacked->data[array]);
    TRY(throng_check_memory((double)count * sizeof(double)));
    double *next = plan->stacked_values = malloc(count * sizeof *next);
    if (!next)
        return fail_memory();
    for (int array = 0; array < stacked->data_count; array++) {
        stacked->data[array].values = next;
        for (int i = 0; i < plan->job.instances; i++) {
            const throng_data_array *own = &instance_at(solver, i).problem->objective.data[array];
            next = mempcpy(next, own->values, values_in(own) * sizeof *next);
        }
    }
    return THRONG_OK;
}

throng_status plan_instances(const throng_solver *solver, bool caller_evaluates, job_plan *plan)
{
    throng_job *job = &plan->job;
    for (int i = 0; solver->common[OPTION_TARGET_ERROR].present && i <= solver->added_count; i++)
        if (isnan(instance_at(solver, i).problem->optimum))
            return fail(THRONG_ERROR_INPUT, "target_error needs a known optimum: set target");
    if (solver->added_count == 0)
        return THRONG_OK;
    TRY(check_fused(solver, caller_evaluates));
    job->instances += solver->added_count;
    if ((double)job->runs * job->instances > common_options[OPTION_RUNS].maximum)
        return fail(THRONG_ERROR_INPUT, "a solver makes at most %g runs on all its problems",
                    common_options[OPTION_RUNS].maximum);
    job->runs *= job->instances;
    return stack_data(solver, plan);
}

static int by_falling_value(const void *first, const void *second)
{
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a < b) - (a > b);
}

throng_status plan_milestones(const throng_solver *solver, job_plan *plan)
{
    const size_t count = (size_t)plan->rules.milestone_count;
    double *costs = calloc((size_t)plan->job.instances * count + 1, sizeof *costs);
    if (!(plan->job.milestones = plan->milestones = costs))
        return fail_memory();
    for (int i = 0; i < plan->job.instances; i++, costs += count) {
        for (size_t k = 0; k < count; k++)
            costs[k] = plan->rules.sign * instance_at(solver, i).problem->milestones[k];
        qsort(costs, count, sizeof *costs, by_falling_value);
    }
    return THRONG_OK;
}
