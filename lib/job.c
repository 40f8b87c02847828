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
    *plan = (struct job_plan){.rules.rounds = 1,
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
        .threads = (int)integer_or(&common[OPTION_THREADS], omp_get_max_threads()),
        .device = (int)common[OPTION_DEVICE].integer,
        .schedule = (throng_schedule)common[OPTION_SCHEDULE].integer,
        .memory = (throng_memory)common[OPTION_MEMORY].integer,
        .simd = (throng_simd)common[OPTION_SIMD].integer,
        .interrupted = interrupted,
        .warn = warn,
    };
}

static int64_t default_budget(const throng_job *job)
{
    const double generations = fmax(100, job->method->default_generations);
    return (int64_t)fmax(fmin(1e4 * job->dim, 1e6),
                         generations * job->population * job->rules->rounds);
}

static throng_status plan_local_step(const throng_solver *solver, job_plan *plan)
{
    const int64_t largest_generation = 100000000;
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
    const int64_t most = largest_generation / job->population - 1;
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
    rules->budget =
        integer_or(&common[OPTION_EVALS],
                   common[OPTION_TIME].present ? INT64_MAX : default_budget(&plan->job));
    rules->stagnation = integer_or(&common[OPTION_STAGNATION], INT64_MAX);
    rules->sign = solver->problem->maximize ? -1 : 1;
    rules->target_cost =
        common[OPTION_TARGET].present ? rules->sign * common[OPTION_TARGET].number : -INFINITY;
    rules->trace_length = common[OPTION_TRACE].integer ? throng_trace_index(rules->budget) + 1 : 0;
    for (int i = 0; i < solver->method->option_count; i++)
        rules->options[i] = solver->own[i].number;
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
    if (!problem->lower)
        return fail(THRONG_ERROR_INPUT, "the problem has no bounds");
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

static void add_array(throng_job *job, int array, size_t bytes)
{
    const size_t alignment = 128; /* a GPU's cache line */
    job->state_offsets[array] = job->state_bytes;
    job->state_bytes += round_up(bytes, alignment);
}

static void plan_state(throng_job *job, const throng_shape *shape)
{
    for (int array = 0; array < job->method->state_count; array++)
        add_array(job, array, job->method->state_bytes(shape, array));
    if (job->rules->rounds > 1) {
        const size_t row_bytes = (size_t)job->dim * shape->real_size;
        add_array(job, THRONG_LOCAL_POINTS, (size_t)job->population * row_bytes);
        add_array(job, THRONG_LOCAL_STEPS, (size_t)job->population * row_bytes);
        add_array(job, THRONG_LOCAL_POLLS, (size_t)job->population * THRONG_POLL_BYTES);
    }
}

static bool array_holds(const throng_job *job, const throng_shape *shape, int array, int count,
                        size_t size)
{
    return array >= 0 && array < job->method->state_count &&
           job->method->state_bytes(shape, array) >= (size_t)count * size;
}

static bool stage_is_sound(const throng_job *job, const throng_shape *shape,
                           const throng_stage *stage)
{
    const bool ranks = stage->kind == THRONG_STAGE_RANK;
    if (stage->kind == THRONG_STAGE_CENSUS)
        return !stage->output && array_holds(job, shape, stage->input, 1, sizeof(int32_t));
    if (stage->kind == THRONG_STAGE_WORK)
        return stage->count > 0 && !stage->input && !stage->output &&
               (!stage->tuned || job->method->gpu_kernel.text);
    return (ranks ? stage->keep > 0 && stage->keep <= stage->count
                  : stage->kind == THRONG_STAGE_SCAN) &&
           stage->count > 0 && stage->input != stage->output &&
           array_holds(job, shape, stage->input, stage->count,
                       ranks ? sizeof(double) : sizeof(uint32_t)) &&
           array_holds(job, shape, stage->output, stage->count,
                       ranks ? sizeof(throng_ranked) : sizeof(uint32_t));
}

static throng_status plan_stages(throng_job *job, const throng_shape *shape)
{
    job->stage_count = job->method->stage_count;
    for (int i = 0; i < job->stage_count; i++) {
        job->method->describe_stage(shape, i, &job->stages[i]);
        if (!stage_is_sound(job, shape, &job->stages[i]))
            return fail(THRONG_ERROR_INPUT, "stage %d of %s does not fit its kind or its arrays", i,
                        job->method->name);
    }
    return THRONG_OK;
}

throng_status plan_search(throng_solver *solver, bool caller_evaluates, job_plan *plan)
{
    static const throng_objective none = {.form = THRONG_FORM_NONE};
    plan_evaluation(solver, plan);
    throng_job *job = &plan->job;
    if (caller_evaluates)
        job->objective = &none;
    const int least = job->method->min_population > 1 ? job->method->min_population : 1;
    if (job->population < least)
        return fail(THRONG_ERROR_INPUT, "%s needs a population of at least %d", job->method->name,
                    least);
    TRY(plan_local_step(solver, plan));
    plan_rules(solver, plan);
    const throng_shape shape = {job->dim, job->population, real_size(job), plan->rules.options};
    plan_state(job, &shape);
    TRY(plan_stages(job, &shape));
    return plan_points(solver, plan);
}

void release_plan(job_plan *plan)
{
    free(plan->points);
    plan->points = NULL;
}
