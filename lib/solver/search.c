/* The run loop: begins a search, advances it in bursts or by ask and tell, and ends it. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/bookkeeping.h>
#include <throng/detail/constraints.h>
#include <throng/support/clock.h>
#include <throng/support/error.h>
#include <throng/support/text.h>

#include "../builtins.h"
#include "../cpu/backend.h"
#include "../cpu/host_method.h"
#include "../memory.h"
#include "identity.h"
#include "pairing.h"
#include "placement.h"
#include "solver.h"

_Static_assert((int)THRONG_RUN_ACTIVE == (int)THRONG_STOP_NONE &&
                   (int)THRONG_RUN_SPENT == (int)THRONG_STOP_EVALUATIONS &&
                   (int)THRONG_RUN_HIT == (int)THRONG_STOP_TARGET &&
                   (int)THRONG_RUN_STALLED == (int)THRONG_STOP_STAGNATION &&
                   (int)THRONG_RUN_FINISHED == (int)THRONG_STOP_FINISHED &&
                   (int)THRONG_RUN_CONFIRMED == (int)THRONG_STOP_CONFIRMED,
               "kernels and callers must agree on the reasons for stopping");

/* How long a back end works between returns: it bounds the wait after a stop request. */
static const double burst_seconds = 0.02;
enum { MAX_BURST_GROWTH = 16, MAX_BURST = 1 << 20 };

/* ---- Beginning ---- */

void *host_session(const throng_solver *solver)
{
    return solver->plan.shape.is_paired ? host_side_of(solver->session) : solver->session;
}

bool is_paired_turn(const throng_solver *solver)
{
    return solver->plan.shape.is_paired && has_asked(host_session(solver), 0);
}

static void close_session(throng_solver *solver)
{
    if (solver->session)
        solver->stepper->close(solver->session);
    solver->session = NULL;
    release_host_round(&solver->host_round);
}

void release_search(throng_solver *solver)
{
    close_session(solver);
    if (solver->ranks.gathering)
        solver->ranks.release_gathering(solver->ranks.gathering);
    solver->ranks.gathering = NULL;
    solver->ranks.count = 0;
    close_last_read(&solver->last_read);
    release_archive(&solver->archive);
    release_fronts(&solver->fronts);
    release_best_constraints(&solver->best_constraints);
    free(solver->results.runs);
    solver->results = (result_store){0};
    release_plan(&solver->plan);
    free(solver->runs);
    free(solver->note);
    free(solver->failure);
    solver->runs = NULL;
    solver->note = solver->failure = NULL;
}

throng_status check_objective(const throng_solver *solver)
{
    if (form_of(&solver->problem->objective)->is_callers)
        return fail(THRONG_ERROR_INPUT, "the problem has no objective; set one, or ask and tell");
    return THRONG_OK;
}

/* The easier of the two, where both are set. */
static double target_cost(const throng_solver *solver, const throng_problem *problem)
{
    const throng_setting *target = &solver->common[OPTION_TARGET];
    const throng_setting *error = &solver->common[OPTION_TARGET_ERROR];
    const double sign = solver->plan.rules.sign;
    const double cost = fmax(target->present ? sign * target->number : -INFINITY,
                             error->present ? sign * problem->optimum + error->number : -INFINITY);
    return solver->plan.rules.is_constrained ? fmin(cost, THRONG_INFEASIBLE_COST / 2) : cost;
}

static double result_bytes(const throng_job *job)
{
    return (double)job->runs * sizeof(throng_result) + archive_bytes(job);
}

static throng_status create_runs(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    TRY(throng_check_memory((double)job->runs * sizeof(throng_run) + result_bytes(job)));
    free(solver->runs); /* of an attempt on another back end */
    solver->runs = allocate_aligned((size_t)job->runs * sizeof(throng_run));
    if (!solver->runs)
        return fail_memory();
    const int each = job->rules->runs_per_instance;
    for (int i = 0; i < job->runs; i++) {
        const instance own = instance_at(solver, i / each);
        solver->runs[i] = (throng_run){.best_cost = INFINITY,
                                       .target_cost = target_cost(solver, own.problem),
                                       .number = (uint32_t)(own.first_run + i % each),
                                       .batch_size = first_batch_size(job),
                                       .wanted = job->population};
    }
    return THRONG_OK;
}

static bool has_host_rounds(const throng_solver *solver)
{
    return solver->placement.host_evaluates || solver->plan.shape.is_paired;
}

/* Pages still count as free until they are touched, so the parts must be checked as one sum. */
static throng_status check_host_memory(const throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    double bytes = result_bytes(job);
    if (has_host_rounds(solver))
        bytes += host_round_bytes(solver);
    if (job->rules->is_constrained)
        bytes += best_constraints_bytes(solver->problem, job->runs);
    if (is_cpu(solver->stepper))
        bytes += (double)solver->placement.memory_bytes;
    return throng_check_memory(bytes);
}

static throng_status open_session(throng_solver *solver, const throng_backend *backend)
{
    TRY(create_runs(solver));
    const throng_job *job = &solver->plan.job;
    const bool is_paired = job->shape->is_paired;
    throng_placement *placement = &solver->placement;
    solver->backend = backend;
    solver->stepper = job->host_steps ? &cpu_backend : is_paired ? &pair_operations : backend;
    *placement = (throng_placement){0};
    TRY(is_paired ? open_pair(backend, job, solver->runs, placement, &solver->session)
                  : solver->stepper->open(job, solver->runs, placement, &solver->session));
    placement->host_evaluates |= solver->ranks.farm || job->host_judges; /* both split */
    const bool scores_here =
        job->host_steps ? !solver->ranks.farm : is_paired && !placement->host_evaluates;
    const throng_status status = scores_here ? open_device_evaluator(solver) : THRONG_OK;
    if (status != THRONG_OK)
        close_session(solver);
    return status;
}

/* Adds a line to a text that may be NULL. Without memory it is left out. */
static void add_line(char **text, const char *line)
{
    char *longer =
        line ? throng_format("%s%s%s", *text ? *text : "", *text ? "\n" : "", line) : NULL;
    if (!longer)
        return;
    free(*text);
    *text = longer;
}

static throng_status place(throng_solver *solver, bool caller_evaluates, backend_attempt *attempt)
{
    TRY(place_job(solver, caller_evaluates, attempt));
    const throng_prepared_source *source = solver->plan.job.source;
    if (source) {
        add_line(&solver->note, source->note);
        free(solver->source_report);
        solver->source_report = NULL;
        add_line(&solver->source_report, source->report);
        add_line(&solver->source_report, source->note);
    }
    return THRONG_OK;
}

static throng_status set_up(throng_solver *solver, bool caller_evaluates)
{
    TRY(place(solver, caller_evaluates, open_session));
    add_line(&solver->note, solver->placement.note);
    if (solver->problem->is_earlier)
        add_line(&solver->note, "the search began in an earlier release, and keeps that one's "
                                "reading of the input; a new search would read it otherwise");
    const throng_job *job = &solver->plan.job;
    TRY(check_host_memory(solver));
    TRY(open_archive(job, &solver->archive));
    if (job->rules->is_constrained)
        TRY(open_best_constraints(solver->problem, job->runs, &solver->best_constraints));
    if (!(solver->results.runs = calloc((size_t)job->runs, sizeof(throng_result))))
        return fail_memory();
    TRY(open_fronts(solver));
    TRY(solver->checkpoints.path ? check_against_checkpoint(solver, describe_search(solver))
                                 : THRONG_OK);
    if (has_host_rounds(solver))
        TRY(create_host_round(solver));
    throng_control_start(&solver->control, solver->backend, solver->plan.job.device, 0);
    TRY(take_up_checkpoint(solver));
    return open_last_read(solver);
}

/* A failed beginning leaves the solver as it was, so that the caller can mend a setting. */
throng_status begin_search(throng_solver *solver, bool caller_evaluates)
{
    const double entered = throng_seconds();
    compile_limit limit = limit_of(solver, true);
    impose_limit(&limit);
    const throng_status status = set_up(solver, caller_evaluates);
    lift_limit(&limit);
    if (status != THRONG_OK) {
        release_search(solver);
        return status;
    }
    const throng_job *job = &solver->plan.job;
    throng_setting *common = solver->common;
    if (!solver->plan.shape.has_no_fixed_population)
        common[OPTION_POPULATION] = integer_option(solver->plan.shape.population);
    throng_parse_option(&common_options[OPTION_PRECISION], job->f32 ? "f32" : "f64",
                        &common[OPTION_PRECISION]);
    common[OPTION_THREADS] = integer_option(job->threads);
    if (solver->plan.shape.is_paired) /* giving it would be another search */
        common[OPTION_FIRST_RUN] = (throng_setting){0};
    throng_parse_option(&common_options[OPTION_LOCAL], solver->plan.local, &common[OPTION_LOCAL]);
    if (job->rules->rounds > 1)
        common[OPTION_LOCAL_EVALS] = integer_option(job->rules->rounds - 1);
    if (job->rules->budget < INT64_MAX)
        common[OPTION_EVALS] = integer_option(job->rules->budget);
    if (job->rules->stagnation < INT64_MAX)
        common[OPTION_STAGNATION] = integer_option(job->rules->stagnation);
    if (solver->plan.shape.ends_when_confirmed && job->method->count_confirmations)
        throng_parse_option(&common_options[OPTION_CONFIRM], "on", &common[OPTION_CONFIRM]);
    if (has_front(solver->problem))
        common[OPTION_FRONT_SIZE] = integer_option(front_size_of(solver));
    if (may_be_constrained(solver, caller_evaluates) && !job->host_judges)
        throng_parse_option(&common_options[OPTION_EQUALITY_TOLERANCE],
                            throng_spell(job->rules->equality_tolerance).text,
                            &common[OPTION_EQUALITY_TOLERANCE]);

    solver->setup_seconds = throng_seconds() - entered;
    solver->next_watch = throng_seconds() + solver->watch_interval;
    if (common[OPTION_TIME].present)
        throng_control_set_time_limit(&solver->control, common[OPTION_TIME].number);
    return THRONG_OK;
}

/* Begins the search if need be, and checks that it may be advanced in this way now. */
static throng_status enter(throng_solver *solver, bool caller_evaluates)
{
    if (solver->busy)
        return fail(THRONG_ERROR_ORDER, "a solver cannot be advanced from its own callback");
    if (solver->ranks.gathering)
        return solver->done ? THRONG_OK
                            : fail(THRONG_ERROR_ORDER, "the solver is at work on ranks");
    if (!solver->session) {
        for (int option = OPTION_SPREAD; !solver->ranks.farm && option <= OPTION_MIGRATION;
             option++)
            if (solver->common[option].present)
                return fail(THRONG_ERROR_INPUT,
                            "%s is for a search on MPI ranks, by throng-mpi or throng_mpi_run",
                            common_options[option].name);
        TRY(caller_evaluates ? THRONG_OK : check_objective(solver));
        return begin_search(solver, caller_evaluates);
    }
    if (caller_evaluates != form_of(solver->plan.job.objective)->is_callers)
        return fail(THRONG_ERROR_ORDER, "one search cannot mix ask and tell with run or step");
    return THRONG_OK;
}

/* Our own code needs no check, which for a GPU takes seconds. Naming the back end asks for one,
 * and so does naming a schedule or a memory, which the back end may have to refuse. */
static throng_status compile_for(throng_solver *solver, const throng_backend *backend)
{
    const throng_job *job = &solver->plan.job;
    if (!required_backend(solver, false) && !is_cpu(backend) && !job->formulas &&
        find_builtin_kernel(&job->objective->source) && find_builtin_kernel(&job->method->kernel))
        return THRONG_OK;
    TRY(job->host_steps ? cpu_backend.compile(job) : THRONG_OK);
    return backend->compile(job);
}

throng_status throng_solver_check(throng_solver *solver)
{
    if (!solver)
        return fail_null();
    if (has_begun(solver))
        return THRONG_OK;
    compile_limit limit = limit_of(solver, true);
    impose_limit(&limit);
    const throng_status status = place(solver, false, compile_for);
    lift_limit(&limit);
    release_search(solver);
    return status;
}

/* ---- Ending ---- */

void throng_solver_request_stop(throng_solver *solver)
{
    if (solver)
        throng_control_request_stop(&solver->control, true);
}

int throng_solver_done(const throng_solver *solver)
{
    return !solver || solver->done;
}

throng_status search_outcome(const throng_solver *solver)
{
    if (solver->outcome == THRONG_OK)
        return THRONG_OK;
    return fail(solver->outcome, "%s", solver->failure ? solver->failure : "out of memory");
}

void watch_search(throng_solver *solver)
{
    solver->is_watched = !solver->done;
    const throng_result *summary = throng_solver_result(solver);
    solver->is_watched = false;
    solver->busy = true;
    if (summary && solver->watcher(summary, solver->watcher_user))
        throng_solver_request_stop(solver);
    solver->busy = false;
    solver->next_watch = throng_seconds() + solver->watch_interval;
}

void watch_if_due(throng_solver *solver)
{
    if (solver->watcher && throng_seconds() >= solver->next_watch)
        watch_search(solver);
}

static bool any_run_active(const throng_solver *solver)
{
    for (int i = 0; i < solver->plan.job.runs; i++)
        if (solver->runs[i].stop == THRONG_RUN_ACTIVE)
            return true;
    return false;
}

static throng_status fail_without_a_valid_point(const throng_solver *solver)
{
    const char *failure = report_of(solver->host_round.evaluator).first_failure;
    const bool is_external = form_of(solver->plan.job.objective)->is_external;
    const int constraints = solver->problem->objective.constraints;
    if (failure)
        return fail(THRONG_ERROR_NO_VALID_POINT, "no valid point: %s", failure);
    if (is_external && solver->runs[0].evaluations == 0)
        return fail(THRONG_ERROR_NO_VALID_POINT, "no valid point: no evaluation had finished");
    throng_set_error(THRONG_ERROR_NO_VALID_POINT,
                     "no valid point: every evaluation gave NaN or infinity");
    if (has_front(solver->problem) && !is_external)
        throng_set_error(THRONG_ERROR_NO_VALID_POINT,
                         "%s for some objective, or set more or fewer values than %d",
                         throng_last_error(), count_objectives(solver->problem));
    if (constraints > 0 && !is_external)
        throng_set_error(THRONG_ERROR_NO_VALID_POINT,
                         "%s, or set more or fewer constraints than %d", throng_last_error(),
                         constraints);
    return THRONG_ERROR_NO_VALID_POINT;
}

/* Where the host ranks points, a cost holds their violations scaled. */
static throng_status fail_as_infeasible(const throng_solver *solver, int best)
{
    const char *counted = solver->problem->type.violation_counts;
    if (counted)
        return fail(THRONG_ERROR_INFEASIBLE, "no feasible point: the best one needs %.0f %s",
                    throng_violation_of(solver->runs[best].best_cost), counted);
    return fail(THRONG_ERROR_INFEASIBLE, "no feasible point: the least violation was %.3g",
                solver->plan.job.host_judges ? solver->archive.best_evaluations[best].violation
                                             : throng_violation_of(solver->runs[best].best_cost));
}

/* Such a point is only where the search had to stop. */
static void note_open_ends(throng_solver *solver)
{
    const variable_space *given = &solver->problem->space;
    const variable_space *closed = &solver->plan.space;
    const throng_result *best = throng_solver_result(solver);
    for (int d = 0; best && best->best_point && d < given->dim; d++) {
        const double x = best->best_point[d];
        if (!isinf(x < 0 ? given->lower[d] : given->upper[d]) ||
            fabs(x) < 0.99 * fabs(x < 0 ? closed->lower[d] : closed->upper[d]))
            continue;
        char *line = throng_format("%s ran to %.3g, as far as the search reaches: the objective "
                                   "may have no optimum",
                                   label_variable(given, d).text, x);
        add_line(&solver->note, line);
        free(line);
        solver->results.current = false;
        return;
    }
}

throng_status end_search(throng_solver *solver, throng_status status)
{
    const throng_status released = release_held_round(solver);
    status = status == THRONG_OK ? released : status;
    if (status == THRONG_OK)
        status = tend_checkpoint(solver, true);
    const throng_status charged = charge_probes(solver, true);
    status = status == THRONG_OK ? charged : status;
    throng_stop reason = THRONG_STOP_FAILED;
    if (status == THRONG_OK)
        reason =
            atomic_load(solver->control.stop_requested) ? THRONG_STOP_REQUESTED : THRONG_STOP_TIME;
    int best = 0;
    for (int i = 0; i < solver->plan.job.runs; i++) {
        throng_run *run = &solver->runs[i];
        const bool hit = run->best_cost <= run->target_cost; /* within a generation */
        if (run->stop == THRONG_RUN_ACTIVE || run->stop == THRONG_RUN_HELD)
            run->stop = hit && status == THRONG_OK ? THRONG_RUN_HIT : (int32_t)reason;
        best = run->best_cost < solver->runs[best].best_cost ? i : best;
    }
    const double best_cost = solver->runs[best].best_cost;
    if (status == THRONG_OK && best_cost == INFINITY)
        status = fail_without_a_valid_point(solver);
    if (status == THRONG_OK && solver->plan.rules.is_constrained &&
        best_cost >= THRONG_INFEASIBLE_COST)
        status = fail_as_infeasible(solver, best);

    solver->done = true;
    solver->results.current = false;
    solver->seconds = throng_control_seconds(&solver->control);
    solver->joules = throng_control_joules(&solver->control);
    solver->outcome = status;
    if (status != THRONG_OK)
        solver->failure = strdup(throng_last_error());
    if (status == THRONG_OK && solver->plan.closed_bounds)
        note_open_ends(solver);
    if (solver->watcher)
        watch_search(solver);
    return search_outcome(solver);
}

/* Follows every advance: reports progress, and ends the search if that is due. */
static throng_status settle(throng_solver *solver, throng_status status)
{
    const throng_job *job = &solver->plan.job;
    solver->results.current = false;
    read_clock(job, solver->runs, throng_control_seconds(&solver->control),
               &solver->archive.traces);
    if (status == THRONG_OK)
        status = tend_fronts(solver);
    if (status == THRONG_OK)
        status = tend_checkpoint(solver, false);
    if (status != THRONG_OK || !any_run_active(solver))
        return end_search(solver, status);
    watch_if_due(solver);
    return is_stop_due(&solver->plan) ? end_search(solver, THRONG_OK) : THRONG_OK;
}

/* ---- Advancing ---- */

/* A stop that came between steps spares the next one, but never the first: a result needs a point.
 * A search from a checkpoint may have ended already. */
static bool is_over(const throng_solver *solver)
{
    return solver->runs[0].evaluations > 0 &&
           (is_stop_due(&solver->plan) || !any_run_active(solver));
}

/* A pair may make fewer, and then lowers their count. */
static throng_status make_generations(throng_solver *solver, int *generations)
{
    const int64_t before = solver->runs->generation;
    solver->busy = true;
    solver->results.current = false;
    const throng_status status = solver->placement.host_evaluates
                                     ? evaluate_round(solver)
                                     : advance_backend(solver, *generations);
    solver->busy = false;
    if (solver->plan.shape.is_paired)
        *generations = (int)(solver->runs->generation - before);
    return status;
}

static throng_status advance(throng_solver *solver, int *generations)
{
    return is_over(solver) ? end_search(solver, THRONG_OK)
                           : settle(solver, make_generations(solver, generations));
}

throng_status throng_solver_step(throng_solver *solver)
{
    if (!solver)
        return fail_null();
    TRY(enter(solver, false));
    if (solver->done)
        return search_outcome(solver);
    do
        TRY(advance(solver, &(int){1}));
    while (!solver->done && throng_any_within_generation(solver->runs, solver->plan.job.runs));
    return THRONG_OK;
}

/* As many generations as should fit before the next thing that the host must do. */
static int next_burst(const throng_solver *solver, int last, double last_seconds, double now)
{
    double seconds = fmin(burst_seconds, solver->control.began + solver->control.time_limit - now);
    if (solver->watcher)
        seconds = fmin(seconds, solver->watch_interval);
    const double fitting = seconds / fmax(last_seconds, 1e-9) * last;
    return (int)fmax(1, fmin(fitting, fmin((double)MAX_BURST_GROWTH * last, MAX_BURST)));
}

throng_status throng_solver_run(throng_solver *solver)
{
    if (!solver)
        return fail_null();
    TRY(enter(solver, false));
    int generations = 1;
    double before = throng_seconds();
    while (!solver->done) {
        TRY(advance(solver, &generations));
        const double after = throng_seconds();
        generations = next_burst(solver, generations, after - before, after);
        before = after;
    }
    return search_outcome(solver);
}

throng_status advance_until(throng_solver *solver, int64_t generation, double seconds)
{
    throng_run *run = solver->runs;
    double before = throng_seconds();
    const double deadline = before + seconds;
    while (throng_goes_on(&solver->plan.rules, run) && run->generation < generation &&
           !is_over(solver)) {
        int count = (int)fmin(fmax(solver->burst, 1), (double)(generation - run->generation));
        TRY(make_generations(solver, &count));
        TRY(tend_fronts(solver));
        const double after = throng_seconds();
        read_clock(&solver->plan.job, run, after - solver->control.began, &solver->archive.traces);
        solver->burst = next_burst(solver, count, after - before, after);
        if ((before = after) >= deadline || is_stop_due(&solver->plan))
            break;
    }
    throng_goes_on(&solver->plan.rules, run);
    return THRONG_OK;
}

throng_status throng_solver_ask(throng_solver *solver, const double **points, int64_t *count)
{
    if (!solver || !points || !count)
        return fail_null();
    *points = NULL;
    *count = 0;
    TRY(enter(solver, true));
    if (solver->done)
        return search_outcome(solver);
    host_round *out = &solver->host_round;
    if (!out->evaluator->batch) {
        if (is_over(solver))
            return end_search(solver, THRONG_OK);
        const throng_status status = submit_round(solver);
        if (status != THRONG_OK)
            return end_search(solver, status);
    }
    *points = out->evaluator->batch->points;
    *count = out->evaluator->batch->count;
    return THRONG_OK;
}

throng_status throng_solver_tell(throng_solver *solver, const double *values)
{
    if (!solver)
        return fail_null();
    evaluator *caller = solver->host_round.evaluator;
    const bool was_asked = caller && form_of(caller->job->objective)->is_callers;
    if (was_asked && solver->done && !solver->busy)
        return search_outcome(solver); /* the ask gave no rows */
    if (!was_asked || !caller->batch)
        return fail(THRONG_ERROR_ORDER, "tell must follow an ask");
    if (!values)
        return fail_null();
    tell_evaluator(caller, values);
    return settle(solver, accept_round(solver));
}
