/* Presents the runs' records as results, reading points and traces back only when asked. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/detail/terms.h>

#include "../clock.h"
#include "../error.h"
#include "../problem/tour.h"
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
    };
    return (size_t)stop < sizeof names / sizeof *names ? names[stop] : "unknown";
}

double readout_bytes(const throng_job *job)
{
    return job->runs *
               (sizeof(throng_result) + sizeof(point_outcome) + (double)job->dim * sizeof(double)) +
           trace_bytes(job);
}

void release_readout(result_store *readout)
{
    free(readout->runs);
    free(readout->best_points);
    free(readout->best_outcomes);
    release_traces(&readout->traces);
    *readout = (struct result_store){0};
}

throng_status allocate_readout(const throng_job *job, result_store *readout)
{
    const size_t runs = (size_t)job->runs;
    readout->runs = calloc(runs, sizeof *readout->runs);
    readout->best_points = calloc(runs * (size_t)job->dim, sizeof *readout->best_points);
    readout->best_outcomes = calloc(runs, sizeof *readout->best_outcomes);
    return readout->runs && readout->best_points && readout->best_outcomes
               ? allocate_traces(job, &readout->traces)
               : fail_memory();
}

static bool is_infeasible(const throng_solver *solver, int index)
{
    const double cost = solver->runs[index].best_cost;
    return solver->plan.rules.is_constrained && cost >= THRONG_INFEASIBLE_COST && cost < INFINITY;
}

/* A back end keeps only an infeasible point's standing. Its objective is a source, which nobody can
 * see being called again; but that may need compiling, which a progress report must not wait for.
 */
static throng_status recover_infeasible_values(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    result_store *out = &solver->readout;
    const size_t dim = (size_t)job->dim;
    int count = 0;
    for (int i = 0; i < job->runs; i++) {
        count += is_infeasible(solver, i);
        out->best_outcomes[i] = (point_outcome){NAN, NAN};
    }
    if (count == 0 || solver->is_watched || solver->abandoned.solver || solver->last_read.is_final)
        return THRONG_OK;
    double *points = malloc((size_t)count * dim * sizeof *points);
    point_outcome *outcomes = calloc((size_t)count, sizeof *outcomes);
    for (int i = 0, row = 0; points && i < job->runs; i++)
        if (is_infeasible(solver, i))
            memcpy(points + (size_t)row++ * dim, out->best_points + (size_t)i * dim,
                   dim * sizeof *points);
    const throng_status status =
        points && outcomes ? assess_again(solver, points, count, outcomes) : fail_memory();
    for (int i = 0, row = 0; status == THRONG_OK && i < job->runs; i++)
        if (is_infeasible(solver, i))
            out->best_outcomes[i] = outcomes[row++];
    free(points);
    free(outcomes);
    return status;
}

static point_outcome best_outcome(const throng_solver *solver, int index)
{
    const double cost = solver->runs[index].best_cost;
    if (!is_infeasible(solver, index))
        return cost < INFINITY ? (point_outcome){solver->plan.rules.sign * cost, 0}
                               : (point_outcome){NAN, NAN};
    const point_outcome kept = solver->readout.best_outcomes[index];
    return (point_outcome){kept.value,
                           kept.violation > 0 ? kept.violation : throng_violation_of(cost)};
}

static int count_constraints(const throng_solver *solver)
{
    const int learnt = report_of(solver->handout.evaluator).constraints;
    return (learnt >= 0 ? learnt : solver->problem->objective.constraints) +
           solver->problem->formulas.count;
}

static throng_result present_run(throng_solver *solver, int index, double seconds)
{
    const throng_job *job = &solver->plan.job;
    const throng_run *run = &solver->runs[index];
    const bool valid = run->best_cost < INFINITY;
    const double time_share = seconds / (solver->plan.deadline - solver->began);
    const double share = fmax((double)run->evaluations / (double)job->rules->budget, time_share);
    const throng_stop stop =
        run->stop == THRONG_RUN_HELD ? THRONG_STOP_NONE : (throng_stop)run->stop;
    const point_outcome best = best_outcome(solver, index);
    const evaluator_report report = report_of(solver->handout.evaluator);
    throng_result result = {
        .best_value = best.value,
        .best_point = valid ? solver->readout.best_points + (size_t)index * (size_t)job->dim : NULL,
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
        .feasible = best.violation == 0,
        .violation = best.violation,
        .constraint_count = count_constraints(solver),
        .checkpoint_seconds = solver->checkpoints.seconds,
        .workers_busy = report.busy_share,
        .first_failure = report.first_failure,
        .search_value = best.value,
        .standard_error = NAN,
        .joules = solver->done && solver->rank_count <= 1 ? solver->joules : NAN,
        .ranks = solver->rank_count,
    };
    if (valid && solver->problem->kind == KIND_DEADLINES && solver->done) {
        const estimate fresh = estimate_afresh(solver->problem, result.best_point);
        result.best_value = fresh.mean;
        result.standard_error = fresh.standard_error;
    }
    present_trace(job, solver->runs, index, &solver->readout.traces, &result);
    return result;
}

/* What holds up or cuts short the search matters more than how the best run ended, except that a
 * time limit does not hide a target reached. */
static bool overrides(throng_stop other, throng_stop best)
{
    return other == THRONG_STOP_NONE || other == THRONG_STOP_REQUESTED ||
           other == THRONG_STOP_FAILED || (other == THRONG_STOP_TIME && best != THRONG_STOP_TARGET);
}

static throng_result summarise(const throng_solver *solver)
{
    const int runs = solver->plan.job.runs;
    int best = 0;
    for (int i = 1; i < runs; i++)
        if (solver->runs[i].best_cost < solver->runs[best].best_cost)
            best = i;

    throng_result summary = solver->readout.runs[best];
    summary.evaluations = summary.invalid_evaluations = 0;
    summary.progress = 0;
    for (int i = 0; i < runs; i++) {
        const throng_result *run = &solver->readout.runs[i];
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
    return solver->done ? solver->seconds : clock_seconds() - solver->began;
}

throng_status read_coordinates(throng_solver *solver)
{
    solver->readout.current = false;
    return read_backend(solver);
}

static throng_status present_own(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    result_store *out = &solver->readout;
    TRY(read_coordinates(solver));
    if (job->scales)
        decode_points(job, out->best_points, job->runs, out->best_points);
    if (job->rules->is_constrained && !solver->placement.host_evaluates)
        TRY(recover_infeasible_values(solver));
    const double seconds = seconds_of(solver);
    for (int i = 0; i < job->runs; i++)
        out->runs[i] = present_run(solver, i, seconds);
    return THRONG_OK;
}

/* Ranks may share a card, whose counter would then be read twice, so no energy is given. */
static throng_status present_gathered(throng_solver *solver)
{
    const double seconds = seconds_of(solver);
    for (throng_result *run = solver->readout.runs;
         run < solver->readout.runs + solver->plan.job.runs; run++) {
        run->seconds = seconds;
        run->setup_seconds = solver->setup_seconds;
        run->ranks = solver->rank_count;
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
    result_store *out = &solver->readout;
    if (out->current)
        return THRONG_OK;
    if (solver->busy)
        return fail(THRONG_ERROR_ORDER, "an objective cannot ask for its own solver's result");
    TRY(solver->gathering ? present_gathered(solver) : present_own(solver));
    out->summary = summarise(solver);
    out->current = true;
    return THRONG_OK;
}

const throng_result *throng_solver_result(throng_solver *solver)
{
    return read_results(solver) == THRONG_OK ? &solver->readout.summary : NULL;
}

const throng_result *throng_solver_run_result(throng_solver *solver, int index)
{
    if (read_results(solver) != THRONG_OK)
        return NULL;
    const int runs = solver->plan.job.runs;
    if (index >= 0 && index < runs)
        return &solver->readout.runs[index];
    set_error(THRONG_ERROR_INPUT, "a run's index must be from 0 to %d, not %d", runs - 1, index);
    return NULL;
}
