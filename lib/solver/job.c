/* Turns a solver's settings into a checked job for a back end. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/bookkeeping.h>
#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/placement.h>
#include <throng/support/text.h>

#include "../compile/toolchain.h"
#include "../context.h"
#include "../cpu/reals.h"
#include "../formula/tabulated.h"
#include "../memory.h"
#include "../plugin.h"
#include "solver.h"

bool is_stop_due(const job_plan *plan)
{
    return plan->control ? throng_control_stop_due(plan->control) != THRONG_STOP_NONE
                         : atomic_load_explicit(plan->stop_requested, memory_order_relaxed);
}

static bool interrupted(const throng_job *job)
{
    job_plan *whole = (job_plan *)job;
    if (!is_stop_due(whole))
        return false;
    if (whole->grace > 0) {
        const double now = throng_seconds();
        atomic_compare_exchange_strong(&whole->stop_noticed, &(double){0}, now);
        if (now < atomic_load(&whole->stop_noticed) + whole->grace)
            return false;
    }
    atomic_store(&whole->was_cut, true);
    return true;
}

static void warn(const throng_job *job, const char *text)
{
    char **warnings = &((const job_plan *)job)->solver->warnings;
    if (!*warnings)
        *warnings = strdup(text);
}

static void assess(const throng_job *job, const double *coordinates, const double *numbers,
                   double *room, throng_evaluation *evaluation)
{
    const job_plan *plan = (const job_plan *)job;
    const double *point = job->scales ? room : coordinates;
    if (job->scales)
        decode_points(&plan->box, coordinates, 1, room);
    *evaluation = assess_point(plan->solver->problem, job->rules, point, numbers,
                               1 + job->objective->constraints, room + job->dim);
}

int first_batch_size(const throng_job *job)
{
    return job->rules->budget < job->population ? (int)job->rules->budget : job->population;
}

int largest_batch_size(const throng_job *job)
{
    return job->shape->host_rows > job->population ? job->shape->host_rows : job->population;
}

void plan_evaluation(throng_solver *solver, job_plan *plan)
{
    const throng_setting *common = solver->common;
    const throng_method *method = solver->method;
    const int dim = solver->problem->space.dim;
    *plan = (struct job_plan){
        .solver = solver,
        .rules = {.rounds = 1, .runs_per_instance = (int)common[OPTION_RUNS].integer},
        .stop_requested = solver->control.stop_requested};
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
        .threads = (int)integer_or(&common[OPTION_THREADS], throng_default_threads()),
        .device = (int)common[OPTION_DEVICE].integer,
        .schedule = (throng_schedule)common[OPTION_SCHEDULE].integer,
        .memory = (throng_memory)common[OPTION_MEMORY].integer,
        .simd = (throng_simd)common[OPTION_SIMD].integer,
        .interrupted = interrupted,
        .warn = warn,
        .assess = assess,
    };
}

/* A swap delta, a gradient and an instance's data all belong to the method's own kernel. */
static bool must_fuse(const throng_solver *solver, const throng_job *job)
{
    return job->schedule == THRONG_SCHEDULE_RESIDENT ||
           job->schedule == THRONG_SCHEDULE_STREAMING ||
           (job->schedule == THRONG_SCHEDULE_AUTO && job->memory == THRONG_MEMORY_TEXTURE) ||
           job->objective->has_swap_delta || job->with_gradient || solver->added_count > 0;
}

throng_status plan_source(throng_solver *solver, bool on_gpu, throng_job *job)
{
    if (!form_of(job->objective)->is_compiled)
        return THRONG_OK;
    TRY(confirm_entries(solver->problem, &solver->sources));
    const source_target target = {&solver->problem->objective, job->dim, job->f32, on_gpu,
                                  on_gpu && must_fuse(solver, job)};
    return prepare_source(&solver->sources, &target, &job->source);
}

enum { LARGEST_GENERATION = 100000000 };

/* An equality leaves a thin band, along which a search can only crawl. */
static double usual_budget(const throng_problem *problem)
{
    return fmin((count_equalities(problem) > 0 ? 1e5 : 1e4) * problem->space.dim, 1e6);
}

static int64_t default_budget(const throng_problem *problem, const job_plan *plan)
{
    const throng_job *job = &plan->job;
    if (plan->shape.default_evals > 0)
        return plan->shape.default_evals;
    return (int64_t)fmax(usual_budget(problem), 100.0 * job->population * job->rules->rounds);
}

/* A delta must run where the stages do, and so not where points are handed out. */
static bool reaches_swap_delta(const throng_job *job, bool on_gpu)
{
    return job->objective->has_swap_delta && !job->method->ask &&
           job->schedule != THRONG_SCHEDULE_SPLIT &&
           (!on_gpu || form_of(job->objective)->is_compiled);
}

static throng_status check_options_apply(const throng_solver *solver, const throng_shape *shape)
{
    const throng_option *options = solver->method->options;
    for (int i = 0; i < solver->method->option_count; i++) {
        throng_setting usual = {0};
        if (shape->no_effect[i] &&
            throng_parse_option(&options[i], options[i].default_value, &usual) == THRONG_OK &&
            usual.number != solver->own[i].number)
            return fail(THRONG_ERROR_INPUT, "%s has no effect %s", options[i].name,
                        shape->no_effect[i]);
    }
    return THRONG_OK;
}

/* A program may reveal how many it has only as it runs. */
static throng_status describe_constraints(const throng_solver *solver, job_plan *plan)
{
    const throng_problem *problem = solver->problem;
    const throng_objective *objective = plan->job.objective;
    const int count = objective->constraints + problem->formulas.count;
    const bool is_known = !reveals_constraints(problem) || form_of(objective)->is_callers;
    if (count > 0 && !(plan->is_equality = malloc((size_t)count * sizeof(bool))))
        return fail_memory();
    for (int i = 0; i < count; i++)
        plan->is_equality[i] = is_equality(problem, count, i);
    plan->shape.constraint_count = is_known ? count : -1;
    plan->shape.is_equality = plan->is_equality;
    plan->shape.equality_tolerance = plan->rules.equality_tolerance;
    return THRONG_OK;
}

static bool ends_when_confirmed(const throng_solver *solver)
{
    static const int limits[] = {OPTION_EVALS, OPTION_TIME, OPTION_TARGET, OPTION_TARGET_ERROR,
                                 OPTION_STAGNATION};
    if (solver->common[OPTION_CONFIRM].present)
        return solver->common[OPTION_CONFIRM].integer;
    const saved_progress *saved = solver->checkpoints.found;
    if (saved && saved->ends_when_confirmed) /* its own limits have been adopted */
        return integer_or(&solver->common[OPTION_EVALS], INT64_MAX) == saved->budget;
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++)
        if (solver->common[limits[i]].present)
            return false;
    return !solver->ranks.takes_migrants;
}

/* Beside a device, the host could not keep up with a batch of runs. One that is replayed alone must
 * then be the same search. */
static bool takes_host_part(const throng_solver *solver, backend_traits steps,
                            const throng_job *job)
{
    const bool is_alone = job->runs == 1 && !solver->is_of_batch && !solver->ranks.takes_migrants;
    return (steps.is_cpu || (steps.can_pair && is_alone)) && !job->f32 && !solver->method->local &&
           integer_or(&solver->common[OPTION_LOCAL], 0) == 0;
}

/* Lets the method suit itself to the job, which settles the population and the precision. */
static throng_status plan_method(const throng_solver *solver, backend_traits steps, job_plan *plan)
{
    const bool on_gpu = steps.is_gpu;
    const throng_problem *problem = solver->problem;
    throng_job *job = &plan->job;
    for (int i = 0; i < solver->method->option_count; i++)
        plan->rules.options[i] = solver->own[i].number;
    plan->rules.sign = sign_of(problem, 0);
    const bool knows_type = searches_kind(solver->method, problem->type.name, problem->given_type);
    const saved_progress *saved = solver->checkpoints.found;
    throng_shape *shape = &plan->shape;
    *shape = (throng_shape){
        .dim = job->dim,
        .population = (int)integer_or(&solver->common[OPTION_POPULATION], 0),
        .real_size = real_size(job),
        .options = plan->rules.options,
        .kind = knows_type ? problem->type.name : kind_of_space(problem),
        .lower = plan->space.lower,
        .upper = plan->space.upper,
        .matrices = knows_type ? problem->objective.data : NULL,
        .sign = plan->rules.sign,
        .has_swap_delta = reaches_swap_delta(job, on_gpu),
        .on_gpu = on_gpu,
        .budget = integer_or(&solver->common[OPTION_EVALS], solver->common[OPTION_TIME].present
                                                                ? INT64_MAX
                                                                : (int64_t)usual_budget(problem)),
        .caller_evaluates = form_of(job->objective)->is_callers,
        .start_count = solver->start_count,
        .ends_when_confirmed = ends_when_confirmed(solver),
        .saved_constants = saved && saved->has_constants ? saved->constants : NULL,
        .flags = problem->space.flags,
        .has_gradient = !obstacle_to_gradient(problem) && !form_of(job->objective)->is_callers,
        .takes_host_part = takes_host_part(solver, steps, job),
        .is_fused = on_gpu && form_of(job->objective)->is_compiled,
        .rows_that_fill = count_rows_that_fill,
        .usual_budget = (int64_t)usual_budget(problem),
        .has_limit = solver->common[OPTION_EVALS].present || solver->common[OPTION_TIME].present,
        .saved_population = saved ? (int)saved->population : 0,
        .objective_count = count_objectives(problem),
        .maximized = problem->maximized};
    shape->is_paired = shape->takes_host_part && !steps.is_cpu;
    TRY(describe_constraints(solver, plan));
    if (problem->formula.count == 1 && problem->objective.constraints == 0 &&
        !shape->caller_evaluates)
        shape->find_slopes = find_formula_slopes;
    if (solver->ranks.planned_budget > 0)
        shape->budget = solver->ranks.planned_budget;
    if (saved) /* the state keeps its size under a larger budget */
        shape->budget = saved->planned_budget;
    if (problem->type.describe)
        problem->type.describe(problem, shape);
    throng_method *method = &plan->method;
    *method = *solver->method;
    job->method = method;
    job->shape = shape;
    if (method->adapt)
        TRY(method->adapt(&host_table, shape, method));
    TRY(check_method(method));
    if (has_front(problem) && is_host_method(method) == on_gpu)
        return fail_input("%s must be a host method, or on a GPU a kernel", method->name);
    TRY(saved ? THRONG_OK : check_options_apply(solver, shape));
    if (integer_or(&solver->common[OPTION_CONFIRM], 0) && !method->count_confirmations)
        return fail(THRONG_ERROR_INPUT,
                    "confirm has no effect: %s makes no restarts that it could count here",
                    method->name);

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
    if (method->ask && !is_host_method(method) && (!shape->takes_host_part || shape->host_rows < 1))
        return fail(THRONG_ERROR_INPUT,
                    "a part of %s on the host needs takes_host_part and host_rows", method->name);
    shape->is_paired &= method->ask != NULL;
    if (method->ask && job->f32)
        return fail(THRONG_ERROR_INPUT, "%s is a host method, and works in f64", method->name);
    memcpy(plan->rules.constants, shape->constants, sizeof shape->constants);
    return THRONG_OK;
}

static throng_status plan_local_step(const throng_solver *solver, job_plan *plan)
{
    const throng_job *job = &plan->job;
    const throng_setting *evals = &solver->common[OPTION_LOCAL_EVALS];
    const throng_setting *chosen = &solver->common[OPTION_LOCAL];
    const char *own = job->method->local;
    plan->local = chosen->present ? chosen->text : own ? own : "none";
    if (throng_same_name(plan->local, "none")) {
        if (own)
            return fail(THRONG_ERROR_INPUT, "%s cannot do without a local step", job->method->name);
        return evals->present
                   ? fail(THRONG_ERROR_INPUT, "local_evals needs a local step: set local=pattern")
                   : THRONG_OK;
    }
    if (is_host_method(job->method))
        return fail(THRONG_ERROR_INPUT, "%s runs on the host, and takes no local step",
                    job->method->name);
    if (!is_real(solver->problem))
        return fail(THRONG_ERROR_INPUT, "a local step is for real variables");
    if (throng_is_among("gradient", job->method->kind))
        return fail(THRONG_ERROR_INPUT, "%s has a local search of its own", job->method->name);
    plan->rules.descends = throng_same_name(plan->local, "lbfgs");
    const int64_t most = LARGEST_GENERATION / job->population - 1;
    const int64_t count = integer_or(
        evals, (int64_t)fmin(fmin(4.0 * job->dim, 1024) + 20 * plan->rules.descends, (double)most));
    if (count < 2 || count > most)
        return fail(
            THRONG_ERROR_INPUT,
            "a generation has at most 1e8 evaluations: lower the population or local_evals");
    plan->rules.rounds += (int32_t)count;
    return THRONG_OK;
}

static throng_status plan_gradient(const throng_solver *solver, bool caller_evaluates,
                                   job_plan *plan)
{
    throng_job *job = &plan->job;
    job->with_gradient = plan->rules.descends || throng_is_among("gradient", job->method->kind);
    const char *obstacle = obstacle_to_gradient(solver->problem);
    if (!obstacle && caller_evaluates)
        obstacle = "gradients, which ask and tell do not pass";
    if (!obstacle && job->f32)
        obstacle = "f64";
    return job->with_gradient && obstacle
               ? fail(THRONG_ERROR_INPUT, "%s needs %s%s",
                      plan->rules.descends ? "local=lbfgs" : job->method->name, obstacle,
                      plan->rules.descends ? "" : "; name another algorithm")
               : THRONG_OK;
}

static void plan_rules(const throng_solver *solver, job_plan *plan)
{
    const throng_setting *common = solver->common;
    throng_rules *rules = &plan->rules;
    rules->seed = (uint64_t)common[OPTION_SEED].integer;
    rules->budget =
        integer_or(&common[OPTION_EVALS],
                   common[OPTION_TIME].present ? INT64_MAX : default_budget(solver->problem, plan));
    const int64_t patience = plan->shape.default_stagnation;
    rules->stagnation = integer_or(&common[OPTION_STAGNATION],
                                   patience > 0 && !plan->shape.has_limit ? patience : INT64_MAX);
    rules->holds = solver->checkpoints.path != NULL;
    plan->grace = rules->holds ? 0.25 : 0;
    if (common[OPTION_TRACE].integer) {
        rules->milestone_count = solver->problem->milestone_count;
        rules->trace_length = rules->milestone_count + throng_trace_index(rules->budget) + 1;
    }
}

bool has_relative_equalities(const throng_solver *solver)
{
    return !solver->common[OPTION_EQUALITY_TOLERANCE].present &&
           !solver->problem->has_published_tolerance && count_equalities(solver->problem) > 0;
}

double equality_tolerance(const throng_solver *solver)
{
    const throng_setting *given = &solver->common[OPTION_EQUALITY_TOLERANCE];
    return given->present ? given->number : has_relative_equalities(solver) ? 0 : 1e-4;
}

static const throng_objective no_objective = {.form = THRONG_FORM_NONE};

bool may_be_constrained(const throng_solver *solver, bool caller_evaluates)
{
    const throng_problem *problem = solver->problem;
    return problem->objective.constraints + problem->formulas.count > 0 ||
           (form_of(&problem->objective)->constraints == REVEALS_CONSTRAINTS && !caller_evaluates &&
            !has_front(problem));
}

throng_status check_form_suits(const throng_solver *solver, bool caller_evaluates)
{
    const throng_problem *problem = solver->problem;
    const objective_form *form = form_of(caller_evaluates ? &no_objective : &problem->objective);
    const bool is_constrained = may_be_constrained(solver, caller_evaluates);
    if (form->needs_device && (is_constrained || problem->space.flags))
        return fail(THRONG_ERROR_INPUT, "a device callback takes no constraints, integers or log "
                                        "scales; an objective in C source does");
    if (has_front(problem) && form->gives_one_value)
        return fail_input(
            "this callback gives one value: use throng_problem_set_objectives_callback");
    if (!has_front(problem) && form->gives_several_values)
        return fail_input(
            "say how many values the callback gives, with throng_problem_set_objective_count");
    if (problem->objective.constraints > 0 && form->constraints == GIVES_NO_CONSTRAINTS)
        return fail(THRONG_ERROR_INPUT, "this callback cannot give constraints: use "
                                        "throng_problem_set_constrained_callback");
    if (problem->objective.constraints == 0 && form->constraints == MUST_GIVE_CONSTRAINTS)
        return fail(THRONG_ERROR_INPUT, "say how many constraints the callback gives, with "
                                        "throng_problem_set_constraints");
    if (solver->common[OPTION_EQUALITY_TOLERANCE].present && !is_constrained)
        return fail(THRONG_ERROR_INPUT, "equality_tolerance has no effect without constraints");
    for (int option = OPTION_WORKERS; option <= OPTION_RETRIES; option++)
        if (solver->common[option].present && !form->is_external)
            return fail(THRONG_ERROR_INPUT, "%s has no effect without an external program",
                        common_options[option].name);
    return THRONG_OK;
}

/* Such a point is judged by more than a kernel has at hand. */
static throng_status plan_relative_equalities(throng_job *job)
{
    if (job->schedule == THRONG_SCHEDULE_RESIDENT || job->schedule == THRONG_SCHEDULE_STREAMING)
        return fail(THRONG_ERROR_INPUT, "the resident and streaming schedules need an absolute "
                                        "tolerance for equalities: set equality_tolerance");
    job->host_judges = true;
    job->schedule = THRONG_SCHEDULE_SPLIT;
    return THRONG_OK;
}

static throng_status plan_constraints(const throng_solver *solver, bool caller_evaluates,
                                      bool on_gpu, job_plan *plan)
{
    TRY(check_form_suits(solver, caller_evaluates));
    const throng_formula_list *formulas = &solver->problem->formulas;
    /* Several objectives are compared by ranking keys too. */
    plan->rules.is_constrained =
        may_be_constrained(solver, caller_evaluates) || has_front(solver->problem);
    plan->rules.equality_tolerance = equality_tolerance(solver);
    TRY(has_relative_equalities(solver) ? plan_relative_equalities(&plan->job) : THRONG_OK);
    if (formulas->count == 0)
        return THRONG_OK;
    plan->job.formulas = plan->formulas = violation_in_c(formulas, equality_tolerance(solver));
    if (!plan->job.host_judges && repays_tabulating(formulas))
        plan->job.formulas = plan->tabulated_formulas =
            tabulated_violation_in_c(formulas, equality_tolerance(solver), on_gpu);
    return plan->formulas && plan->job.formulas ? THRONG_OK : fail_memory();
}

static throng_status plan_box(const throng_solver *solver, job_plan *plan)
{
    throng_job *job = &plan->job;
    coordinate_box *box = &plan->box;
    TRY(map_to_coordinates(&plan->space, job->f32, solver->starts, solver->start_count, box));
    plan->rules.start_count = solver->start_count;
    plan->rules.takes_migrants = solver->ranks.takes_migrants;
    job->lower = box->lower;
    job->upper = box->upper;
    job->start = throng_start_rows(job) > 0 ? box->starts : NULL;
    job->scales = box->scales;
    return THRONG_OK;
}

static bool keeps_front_on_gpu(const throng_solver *solver, const job_plan *plan)
{
    const throng_job *job = &plan->job;
    const int least = solver->method->least_population_on_gpu;
    return least > 0 && job->population >= least && form_of(job->objective)->is_compiled &&
           is_real(solver->problem) && count_equalities(solver->problem) == 0 &&
           !plan->closed_bounds;
}

/* Only the split schedule keeps each candidate's values. */
static throng_status plan_front_on_gpu(const throng_solver *solver, backend_traits backend,
                                       job_plan *plan)
{
    throng_job *job = &plan->job;
    if (job->f32 || job->memory != THRONG_MEMORY_AUTO ||
        (job->schedule != THRONG_SCHEDULE_AUTO && job->schedule != THRONG_SCHEDULE_SPLIT))
        return fail_input(
            "several objectives take f64 and the split schedule, and no choice of memory");
    job->schedule = THRONG_SCHEDULE_SPLIT;
    return plan_method(solver, backend, plan);
}

/* Where the host must see every row anyway, a device's own steps would only add round trips. */
static throng_status plan_steps(const throng_solver *solver, backend_traits backend, bool asks,
                                job_plan *plan)
{
    throng_job *job = &plan->job;
    const objective_form *form = form_of(job->objective);
    const bool is_scorable = form->is_compiled || form->needs_device;
    const bool scores_here = is_scorable && !solver->ranks.farm;
    if (scores_here && backend.is_gpu && keeps_front_on_gpu(solver, plan))
        return plan_front_on_gpu(solver, backend, plan);
    job->host_steps = backend.can_pair && is_scorable && job->instances == 1 &&
                      (asks || (scores_here && has_relative_equalities(solver)));
    if (asks && !backend.is_cpu && !job->host_steps)
        return fail(THRONG_ERROR_INPUT, "%s is a host method, and needs the cpu back end%s",
                    solver->method->name,
                    backend.can_pair && !is_scorable
                        ? " unless the objective is one that a GPU can score"
                        : "");
    if (job->host_steps &&
        (job->memory != THRONG_MEMORY_AUTO || job->schedule == THRONG_SCHEDULE_RESIDENT ||
         job->schedule == THRONG_SCHEDULE_STREAMING))
        return fail(THRONG_ERROR_INPUT, "schedule and memory have no effect: %s",
                    asks ? "a host method's steps are on the CPU"
                         : "the method's steps are on the CPU, unless equality_tolerance is set");
    if (job->host_steps)
        job->schedule = THRONG_SCHEDULE_SPLIT;
    TRY(plan_method(solver, job->host_steps ? (backend_traits){.is_cpu = true} : backend, plan));
    if (asks || !is_host_method(job->method))
        return THRONG_OK;
    free(plan->is_equality); /* `adapt` has made it a host method */
    plan->is_equality = NULL;
    return plan_steps(solver, backend, true, plan);
}

throng_status plan_search(throng_solver *solver, bool caller_evaluates, backend_traits backend,
                          job_plan *plan)
{
    release_plan(plan);
    plan_evaluation(solver, plan);
    plan->control = &solver->control;
    if (caller_evaluates) {
        plan->stacked = no_objective;
        plan->stacked.further_values = solver->problem->objective.further_values;
        plan->stacked.constraints = solver->problem->objective.constraints;
        plan->stacked.inequalities = solver->problem->objective.inequalities;
        plan->job.objective = &plan->stacked;
    }
    if (!solver->problem->space.lower)
        return fail(THRONG_ERROR_INPUT, "the problem has no bounds");
    TRY(close_space(&solver->problem->space, plan->job.f32, solver->starts, solver->start_count,
                    &plan->space, &plan->closed_bounds));
    TRY(check_front_options(solver));
    TRY(plan_instances(solver, caller_evaluates, plan));
    TRY(plan_constraints(solver, caller_evaluates, backend.is_gpu, plan));
    TRY(plan_steps(solver, backend, solver->method->ask != NULL, plan));
    TRY(plan_local_step(solver, plan));
    TRY(plan_gradient(solver, caller_evaluates, plan));
    plan_rules(solver, plan);
    TRY(plan_milestones(solver, plan));
    TRY(plan_box(solver, plan));
    return plan_state(plan);
}

void release_plan(job_plan *plan)
{
    release_box(&plan->box);
    free(plan->is_equality);
    plan->is_equality = NULL;
    free(plan->first_state);
    free(plan->stacked_values);
    free(plan->milestones);
    free(plan->closed_bounds);
    plan->stacked_values = plan->milestones = plan->closed_bounds = NULL;
    free(plan->formulas);
    free(plan->tabulated_formulas);
    plan->first_state = plan->formulas = plan->tabulated_formulas = NULL;
}
