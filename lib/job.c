/* Turns a solver's settings into a checked job for a back end. */
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/tally.h>

#include "clock.h"
#include "compile/toolchain.h"
#include "cpu/reals.h"
#include "error.h"
#include "memory.h"
#include "plugin.h"
#include "point_set.h"
#include "solver.h"
#include "text.h"

static bool interrupted(const throng_job *job)
{
    const job_plan *whole = (const job_plan *)job;
    return atomic_load_explicit(whole->stop_requested, memory_order_relaxed) ||
           (whole->deadline < INFINITY && clock_seconds() >= whole->deadline);
}

static void warn(const throng_job *job, const char *text)
{
    char **warnings = ((const job_plan *)job)->warnings;
    if (!*warnings)
        *warnings = strdup(text);
}

static int64_t integer_or(const option_value *value, int64_t fallback)
{
    return value->present ? value->integer : fallback;
}

void plan_evaluation(throng_solver *solver, job_plan *plan)
{
    const option_value *common = solver->common;
    const throng_method *method = solver->method;
    const int dim = solver->problem->dim;
    *plan = (struct job_plan){
        .rules = {.rounds = 1, .runs_per_instance = (int)common[OPTION_RUNS].integer},
        .deadline = INFINITY,
        .stop_requested = &solver->stop_requested,
        .warnings = &solver->warnings};
    plan->job = (throng_job){
        .size = sizeof plan->job,
        .host = &host_table,
        .toolchain = &toolchain,
        .objective = &solver->problem->objective,
        .method = method,
        .rules = &plan->rules,
        .f32 = common[OPTION_PRECISION].integer == 1,
        .dim = dim,
        .population = (int)integer_or(&common[OPTION_POPULATION], method->default_population(dim)),
        .runs = (int)common[OPTION_RUNS].integer,
        .instances = 1,
        .threads = (int)integer_or(&common[OPTION_THREADS], omp_get_max_threads()),
        .device = (int)common[OPTION_DEVICE].integer,
        .schedule = (throng_schedule)common[OPTION_SCHEDULE].integer,
        .memory = (throng_memory)common[OPTION_MEMORY].integer,
        .simd = (throng_simd)common[OPTION_SIMD].integer,
        .interrupted = interrupted,
        .warn = warn,
    };
}

enum { LARGEST_GENERATION = 100000000 };

static double usual_budget(int dim)
{
    return fmin(1e4 * dim, 1e6);
}

static int64_t default_budget(const job_plan *plan)
{
    const throng_job *job = &plan->job;
    if (plan->shape.default_evals > 0)
        return plan->shape.default_evals;
    return (int64_t)fmax(usual_budget(job->dim), 100.0 * job->population * job->rules->rounds);
}

/* A delta must run where the stages do, and so not where points are handed out. */
static bool reaches_swap_delta(const throng_job *job, bool on_gpu)
{
    return job->objective->has_swap_delta && job->schedule != THRONG_SCHEDULE_SPLIT &&
           (!on_gpu || job->objective->form == THRONG_FORM_SOURCE);
}

/* Lets the method suit itself to the job, which settles the population and the precision. */
static throng_status plan_method(const throng_solver *solver, bool on_gpu, job_plan *plan)
{
    const throng_problem *problem = solver->problem;
    throng_job *job = &plan->job;
    for (int i = 0; i < solver->method->option_count; i++)
        plan->rules.options[i] = solver->own[i].number;
    plan->rules.sign = problem->maximize ? -1 : 1;
    const bool assigns =
        problem->kind == KIND_ASSIGNMENT && job->objective->form != THRONG_FORM_NONE;
    throng_shape *shape = &plan->shape;
    *shape = (throng_shape){
        .dim = job->dim,
        .population = (int)integer_or(&solver->common[OPTION_POPULATION], 0),
        .real_size = real_size(job),
        .options = plan->rules.options,
        .kind = assigns ? "assignment" : searched_kind(problem),
        .lower = problem->lower,
        .upper = problem->upper,
        .matrices = assigns ? job->objective->data : NULL,
        .sign = plan->rules.sign,
        .has_swap_delta = reaches_swap_delta(job, on_gpu),
        .on_gpu = on_gpu,
        .budget = integer_or(&solver->common[OPTION_EVALS], solver->common[OPTION_TIME].present
                                                                ? INT64_MAX
                                                                : (int64_t)usual_budget(job->dim)),
        .is_fused = on_gpu && job->objective->form == THRONG_FORM_SOURCE};
    if (problem->points)
        shape->peaks = problem->points->family->peaks(problem->points->model);
    throng_method *method = &plan->method;
    *method = *solver->method;
    job->method = method;
    if (method->adapt)
        TRY(method->adapt(&host_table, shape, method));
    TRY(check_method(method));

    if (shape->population == 0)
        shape->population = method->default_population(job->dim);
    const int least = method->min_population > 1 ? method->min_population : 1;
    if (shape->population < least)
        return fail(THRONG_ERROR_INPUT, "%s needs a population of at least %d", method->name,
                    least);
    if (shape->candidates > LARGEST_GENERATION)
        return fail(THRONG_ERROR_INPUT,
                    "a generation has at most 1e8 evaluations: lower the population");
    job->population = shape->candidates > 0 ? (int)shape->candidates : shape->population;
    job->f32 = shape->real_size == sizeof(float);
    memcpy(plan->rules.constants, shape->constants, sizeof shape->constants);
    return THRONG_OK;
}

static throng_status plan_local_step(const throng_solver *solver, job_plan *plan)
{
    const throng_job *job = &plan->job;
    const option_value *evals = &solver->common[OPTION_LOCAL_EVALS];
    const option_value *chosen = &solver->common[OPTION_LOCAL];
    const char *own = job->method->local;
    plan->local = chosen->present ? chosen->text : own ? own : "none";
    if (same_name(plan->local, "none")) {
        if (own)
            return fail(THRONG_ERROR_INPUT, "%s cannot do without a local step", job->method->name);
        return evals->present
                   ? fail(THRONG_ERROR_INPUT, "local_evals needs a local step: set local=pattern")
                   : THRONG_OK;
    }
    if (solver->problem->kind != KIND_REAL)
        return fail(THRONG_ERROR_INPUT, "the pattern search is for real variables");
    const int64_t most = LARGEST_GENERATION / job->population - 1;
    const int64_t count =
        integer_or(evals, (int64_t)fmin(fmin(4.0 * job->dim, 1024), (double)most));
    if (count < 2 || count > most)
        return fail(
            THRONG_ERROR_INPUT,
            "a generation has at most 1e8 evaluations: lower the population or local_evals");
    plan->rules.rounds += (int32_t)count;
    return THRONG_OK;
}

static void plan_rules(const throng_solver *solver, job_plan *plan)
{
    const option_value *common = solver->common;
    throng_rules *rules = &plan->rules;
    rules->seed = (uint64_t)common[OPTION_SEED].integer;
    rules->budget = integer_or(&common[OPTION_EVALS],
                               common[OPTION_TIME].present ? INT64_MAX : default_budget(plan));
    const bool limited = common[OPTION_EVALS].present || common[OPTION_TIME].present;
    const int64_t patience = plan->shape.default_stagnation;
    rules->stagnation =
        integer_or(&common[OPTION_STAGNATION], patience > 0 && !limited ? patience : INT64_MAX);
    if (common[OPTION_TRACE].integer) {
        rules->milestone_count = solver->problem->milestone_count;
        rules->trace_length = rules->milestone_count + throng_trace_index(rules->budget) + 1;
    }
}

/* Bounds leave headroom, so that a method's sums of distances cannot overflow. In f32 they move
 * inward to the nearest float. */
static throng_status plan_bound_pair(bool f32, int index, double *lower, double *upper)
{
    const double limit = f32 ? 1e30 : 1e300;
    if (*lower < -limit || *upper > limit)
        return fail(THRONG_ERROR_INPUT, "variable %d: in %s the bounds must lie within +-%g",
                    index + 1, f32 ? "f32" : "f64", limit);
    if (!f32)
        return THRONG_OK;
    float low = (float)*lower;
    float high = (float)*upper;
    low = low < *lower ? nextafterf(low, INFINITY) : low;
    high = high > *upper ? nextafterf(high, -INFINITY) : high;
    if (low > high)
        return fail(THRONG_ERROR_INPUT,
                    "variable %d: no f32 number lies in [%s, %s]; use f64, or fix it at %s",
                    index + 1, spell_number(*lower).text, spell_number(*upper).text,
                    spell_number((float)*lower).text);
    *lower = low;
    *upper = high;
    return THRONG_OK;
}

static throng_status plan_points(const throng_solver *solver, job_plan *plan)
{
    const throng_problem *problem = solver->problem;
    throng_job *job = &plan->job;
    double *lower = plan->points = malloc(3 * (size_t)job->dim * sizeof *lower);
    if (!lower)
        return fail_memory();
    double *upper = lower + job->dim;
    double *start = upper + job->dim;
    for (int d = 0; d < job->dim; d++) {
        lower[d] = problem->lower[d];
        upper[d] = problem->upper[d];
        TRY(plan_bound_pair(job->f32, d, &lower[d], &upper[d]));
        if (solver->start)
            start[d] = job->f32 ? fmin(fmax((float)solver->start[d], lower[d]), upper[d])
                                : solver->start[d];
    }
    job->lower = lower;
    job->upper = upper;
    job->start = solver->start ? start : NULL;
    return THRONG_OK;
}

throng_status plan_search(throng_solver *solver, bool caller_evaluates, bool on_gpu, job_plan *plan)
{
    static const throng_objective none = {.form = THRONG_FORM_NONE};
    release_plan(plan);
    plan_evaluation(solver, plan);
    if (caller_evaluates)
        plan->job.objective = &none;
    if (!solver->problem->lower)
        return fail(THRONG_ERROR_INPUT, "the problem has no bounds");
    TRY(plan_instances(solver, caller_evaluates, plan));
    TRY(plan_method(solver, on_gpu, plan));
    TRY(plan_local_step(solver, plan));
    plan_rules(solver, plan);
    TRY(plan_milestones(solver, plan));
    TRY(plan_points(solver, plan));
    return plan_state(plan);
}

void release_plan(job_plan *plan)
{
    free(plan->points);
    free(plan->first_state);
    free(plan->stacked_values);
    free(plan->milestones);
    plan->points = plan->stacked_values = plan->milestones = NULL;
    plan->first_state = NULL;
}
