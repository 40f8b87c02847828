/* Presents the runs' records as results, reading points and traces back only when asked. */
#include <math.h>

#include <throng/support/error.h>

#include "../cpu/host_method.h"
#include "solver.h"

const char *throng_stop_name(throng_stop stop)
{
    static const char *const names[] = {
        [THRONG_STOP_NONE] = "running",
        [THRONG_STOP_EVALUATIONS] = "evaluations",
        [THRONG_STOP_TIME] = "time",
        [THRONG_STOP_TARGET] = "target",
        [THRONG_STOP_STAGNATION] = "stagnation",
        [THRONG_STOP_REQUESTED] = "requested",
        [THRONG_STOP_FAILED] = "failed",
        [THRONG_STOP_FINISHED] = "finished",
        [THRONG_STOP_CONFIRMED] = "confirmed",
    };
    return (size_t)stop < sizeof names / sizeof *names ? names[stop] : "unknown";
}

/* The objective is a source, which may need compiling: a progress report must not wait for that. */
static throng_status recover_bests(throng_solver *solver)
{
    for (int i = 0; i < solver->plan.job.runs; i++)
        keep_evaluation(&solver->archive, i, &(throng_evaluation){.value = NAN, .violation = NAN});
    return solver->is_watched || solver->abandoned.solver || solver->last_read.is_final
               ? THRONG_OK
               : assess_bests(solver);
}

static int count_constraints(const throng_solver *solver)
{
    const int learnt = report_of(solver->host_round.evaluator).constraints;
    return (learnt >= 0 && reveals_constraints(solver->problem)
                ? learnt
                : solver->problem->objective.constraints) +
           solver->problem->formulas.count;
}

static throng_result present_run(throng_solver *solver, int index, double seconds)
{
    const throng_job *job = &solver->plan.job;
    const throng_run *run = &solver->runs[index];
    const double time_share = seconds / solver->control.time_limit;
    const double share = fmax((double)run->evaluations / (double)job->rules->budget, time_share);
    const throng_stop stop =
        run->stop == THRONG_RUN_HELD ? THRONG_STOP_NONE : (throng_stop)run->stop;
    const evaluator_report report = report_of(solver->host_round.evaluator);
    throng_result result = {
        .stop = stop,
        .run = run->number,
        .evaluations = run->evaluations,
        .invalid_evaluations = run->invalid,
        .best_evaluation = run->best_evaluation,
        .generations = run->generation,
        .restarts = run->restarts,
        .algorithm = solver->method->name,
        .backend = solver->backend->name,
        .device = solver->placement.device,
        .schedule = solver->placement.schedule,
        .memory = solver->placement.memory,
        .note = solver->note,
        .memory_bytes = solver->placement.memory_bytes,
        .seconds = seconds,
        .setup_seconds = solver->setup_seconds,
        .progress = stop == THRONG_STOP_NONE ? fmin(share, 1) : 1,
        .constraint_count = count_constraints(solver),
        .checkpoint_seconds = solver->checkpoints.seconds,
        .workers_busy = report.busy_share,
        .first_failure = report.first_failure,
        .standard_error = NAN,
        .joules = solver->done && solver->ranks.count <= 1 ? solver->joules : NAN,
        .ranks = solver->ranks.count,
        .objective_count = count_objectives(solver->problem),
        .igd_plus = NAN,
        .confirmations = job->method->ask ? count_confirmations_of(host_session(solver), index) : 0,
    };
    present_archive(job, solver->runs, index, &solver->archive, &result);
    if (result.best_point && job->rules->is_constrained)
        result.constraints = present_constraints(&solver->best_constraints, index);
    const throng_problem *problem = solver->problem;
    if (result.best_point && problem->type.estimate && solver->done &&
        result.best_value != INFINITY)
        result.best_value =
            problem->type.estimate(problem, result.best_point, &result.standard_error);
    return result;
}

/* What holds up or cuts short the search matters more than how the best run ended, except that a
 * time limit does not hide a target reached. */
static bool overrides(throng_stop other, throng_stop best)
{
    return other == THRONG_STOP_NONE || other == THRONG_STOP_REQUESTED ||
           other == THRONG_STOP_FAILED || (other == THRONG_STOP_TIME && best != THRONG_STOP_TARGET);
}

static bool is_better_run(const throng_solver *solver, int run, int other)
{
    const throng_result *results = solver->results.runs;
    return results[run].front_size > 0 && results[other].front_size > 0
               ? results[run].best_value > results[other].best_value
               : solver->runs[run].best_cost < solver->runs[other].best_cost;
}

static throng_result summarise(const throng_solver *solver)
{
    const int runs = solver->plan.job.runs;
    int best = 0;
    for (int i = 1; i < runs; i++)
        if (is_better_run(solver, i, best))
            best = i;

    throng_result summary = solver->results.runs[best];
    summary.evaluations = summary.invalid_evaluations = 0;
    summary.progress = 0;
    for (int i = 0; i < runs; i++) {
        const throng_result *run = &solver->results.runs[i];
        summary.evaluations += run->evaluations;
        summary.invalid_evaluations += run->invalid_evaluations;
        summary.progress += run->progress;
        if (overrides(run->stop, summary.stop))
            summary.stop = run->stop;
    }
    summary.progress /= runs;
    return summary;
}

static double seconds_of(const throng_solver *solver)
{
    return solver->done ? solver->seconds : throng_control_seconds(&solver->control);
}

static throng_status present_own(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    double *best_points = solver->archive.best_points;
    TRY(read_coordinates(solver));
    decode_points(&solver->plan.box, best_points, job->runs, best_points);
    if (job->rules->is_constrained && !solver->placement.host_evaluates)
        TRY(recover_bests(solver));
    const double seconds = seconds_of(solver);
    for (int i = 0; i < job->runs; i++)
        solver->results.runs[i] = present_run(solver, i, seconds);
    return choose_fronts(solver);
}

/* Ranks may share a card, whose counter would then be read twice, so no energy is given. */
static throng_status present_gathered(throng_solver *solver)
{
    const double seconds = seconds_of(solver);
    for (throng_result *run = solver->results.runs;
         run < solver->results.runs + solver->plan.job.runs; run++) {
        run->seconds = seconds;
        run->setup_seconds = solver->setup_seconds;
        run->ranks = solver->ranks.count;
        run->joules = NAN;
    }
    return THRONG_OK;
}

throng_status read_results(throng_solver *solver)
{
    if (!solver)
        return fail(THRONG_ERROR_INPUT, "there is no result without a solver");
    if (!has_begun(solver))
        return fail(THRONG_ERROR_ORDER, "there is no result before the search has begun");
    result_store *out = &solver->results;
    if (out->current)
        return THRONG_OK;
    if (solver->busy)
        return fail(THRONG_ERROR_ORDER, "an objective cannot ask for its own solver's result");
    TRY(solver->ranks.gathering ? present_gathered(solver) : present_own(solver));
    TRY(measure_fronts(solver));
    out->summary = summarise(solver);
    present_merged_front(solver, &out->summary);
    out->current = true;
    return THRONG_OK;
}

const throng_result *throng_solver_result(throng_solver *solver)
{
    return read_results(solver) == THRONG_OK ? &solver->results.summary : NULL;
}

const throng_result *throng_solver_run_result(throng_solver *solver, int index)
{
    if (read_results(solver) != THRONG_OK)
        return NULL;
    const int runs = solver->plan.job.runs;
    if (index >= 0 && index < runs)
        return &solver->results.runs[index];
    throng_set_error(THRONG_ERROR_INPUT, "a run's index must be from 0 to %d, not %d", runs - 1,
                     index);
    return NULL;
}
