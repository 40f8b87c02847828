#include "host_round.h"

#include <stdlib.h>

#include <throng/detail/bookkeeping.h>
#include <throng/detail/sizes.h>
#include <throng/support/error.h>

#include "../cpu/backend.h"
#include "../cpu/host_method.h"
#include "solver.h"

static size_t most_rows(const throng_job *job)
{
    return (size_t)job->runs * (size_t)first_batch_size(job);
}

double host_round_bytes(const throng_job *job)
{
    const double numbers = (job->scales ? 2.0 : 1.0) * job->dim + throng_numbers_per_point(job) +
                           job->rules->is_constrained;
    return (double)most_rows(job) * (numbers * sizeof(double) + sizeof(evaluation_status));
}

static pool_settings pool_settings_for(const throng_solver *solver)
{
    const throng_setting *common = solver->common;
    const throng_problem *problem = solver->problem;
    return (pool_settings){
        .stop_requested = solver->control.stop_requested,
        .words = problem->words,
        .workers = (int)integer_or(&common[OPTION_WORKERS], 1),
        .retries = (int)integer_or(&common[OPTION_RETRIES], 0),
        .timeout = common[OPTION_TIMEOUT].present ? common[OPTION_TIMEOUT].number : INFINITY,
        .constraints = problem->counts_constraints ? problem->objective.constraints : -1,
        .done = -1};
}

evaluator_settings evaluator_settings_for(const throng_solver *solver, const throng_job *job,
                                          const throng_backend *backend)
{
    return (evaluator_settings){.job = job,
                                .backend = backend && !is_cpu(backend) ? backend : NULL,
                                .program = pool_settings_for(solver)};
}

throng_status create_host_round(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    host_round *out = &solver->host_round;
    const size_t rows = most_rows(job);
    const size_t point_bytes = rows * (size_t)job->dim * sizeof(double);
    out->first_row = calloc((size_t)job->runs + 1, sizeof *out->first_row);
    out->coordinates = malloc(point_bytes);
    out->points = job->scales ? malloc(point_bytes) : out->coordinates;
    out->keys = job->rules->is_constrained ? malloc(rows * sizeof *out->keys) : NULL;
    const size_t most_constraints =
        THRONG_MAX_CONSTRAINTS + (size_t)solver->problem->formulas.count;
    out->constraints = job->method->ask ? malloc(most_constraints * sizeof(double)) : NULL;
    if (!out->first_row || !out->coordinates || !out->points ||
        (job->rules->is_constrained && !out->keys) || (job->method->ask && !out->constraints))
        return fail_memory();
    out->batch = (evaluation_batch){.points = out->points, .count = (int64_t)rows};
    TRY(reset_batch(&out->batch, throng_numbers_per_point(job)));

    evaluator_settings settings = evaluator_settings_for(solver, job, NULL);
    settings.is_interruptible = true;
    suit_pool_to_checkpoint(solver, &settings.program);
    return solver->ranks.farm
               ? solver->ranks.open_farm(solver->ranks.farm, settings, &out->evaluator)
               : open_evaluator(&settings, &out->evaluator);
}

void release_host_round(host_round *out)
{
    close_evaluator(out->evaluator);
    release_batch(&out->batch);
    free(out->first_row);
    if (out->points != out->coordinates)
        free(out->points);
    free(out->coordinates);
    free(out->keys);
    free(out->constraints);
    *out = (host_round){0};
}

throng_status submit_round(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    host_round *out = &solver->host_round;
    for (int i = 0; i < job->runs; i++) {
        const throng_run *run = &solver->runs[i];
        out->first_row[i + 1] =
            out->first_row[i] + (run->stop == THRONG_RUN_ACTIVE ? run->batch_size : 0);
    }
    TRY(solver->backend->propose(solver->session, out->first_row, out->coordinates));
    out->batch.count = out->first_row[job->runs];
    decode_points(&solver->plan.box, out->coordinates, out->batch.count, out->points);
    return submit_batch(out->evaluator, &out->batch);
}

static throng_evaluation evaluation_of(const throng_solver *solver, int64_t row)
{
    const throng_job *job = &solver->plan.job;
    const host_round *out = &solver->host_round;
    const double *numbers = numbers_of(&out->batch, row);
    const bool is_done = out->batch.statuses[row] == EVALUATION_DONE;
    throng_evaluation made =
        assess_point(solver->problem, job->rules, out->points + row * job->dim, numbers,
                     !is_done             ? 0
                     : job->with_gradient ? 1
                                          : out->batch.width,
                     out->constraints);
    made.gradient = is_done && job->with_gradient ? numbers + 1 : NULL;
    return made;
}

/* The archive and a host method get each evaluation whole. A kernel gets only its key. */
static void pass_on_evaluations(throng_solver *solver, int run)
{
    const throng_job *job = &solver->plan.job;
    const host_round *out = &solver->host_round;
    double best_cost = solver->runs[run].best_cost;
    for (int64_t row = out->first_row[run]; row < out->first_row[run + 1]; row++) {
        const throng_evaluation own = evaluation_of(solver, row);
        if (own.cost < best_cost) {
            best_cost = own.cost;
            keep_evaluation(&solver->archive, run, &own);
        }
        if (out->keys)
            out->keys[row] = job->rules->sign * own.cost;
        if (job->method->ask && out->batch.statuses[row] != EVALUATION_PENDING)
            tell_host_method(solver->session, run, (int)(row - out->first_row[run]),
                             out->coordinates + row * job->dim, &own);
    }
}

static throng_status accept_rows(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const host_round *out = &solver->host_round;
    for (int run = 0; (out->keys || job->method->ask) && run < job->runs; run++)
        pass_on_evaluations(solver, run);
    return solver->backend->accept(solver->session, out->first_row, out->coordinates,
                                   out->keys ? out->keys : out->batch.numbers);
}

static void discount_pending_rows(throng_solver *solver)
{
    const host_round *out = &solver->host_round;
    for (int i = 0; i < solver->plan.job.runs; i++) {
        throng_run *run = &solver->runs[i];
        for (int64_t row = out->first_row[i]; row < out->first_row[i + 1]; row++) {
            if (out->batch.statuses[row] != EVALUATION_PENDING)
                continue;
            run->evaluations--;
            run->invalid--;
            run->stop = run->stop == THRONG_RUN_HIT ? run->stop : THRONG_RUN_ACTIVE;
        }
        if (run->best_evaluation > run->evaluations)
            run->best_evaluation = run->evaluations;
    }
}

/* Rows finish out of turn. So that none is lost when a batch is cut short, the gaps go in as
 * invalid points, and are then taken off the counts: the search ends here anyway. */
static throng_status accept_finished_rows(throng_solver *solver)
{
    host_round *out = &solver->host_round;
    int64_t rows = out->batch.count;
    const int64_t pending = blank_rows_not_done(&out->batch);
    if (pending == 0)
        return accept_rows(solver);
    atomic_store(&solver->plan.was_cut, true);
    if (pending == rows)
        return THRONG_OK;
    while (out->batch.statuses[rows - 1] == EVALUATION_PENDING)
        rows--;
    for (int64_t *at = out->first_row + solver->plan.job.runs; *at > rows; at--)
        *at = rows;
    TRY(accept_rows(solver));
    discount_pending_rows(solver);
    return THRONG_OK;
}

throng_status accept_round(throng_solver *solver)
{
    const throng_status status = await_batch(solver->host_round.evaluator);
    TRY(accept_finished_rows(solver));
    return status;
}

void salvage_round(throng_solver *solver)
{
    evaluator *own = solver->host_round.evaluator;
    if (own->type->salvage)
        own->type->salvage(own);
    accept_finished_rows(solver);
}

throng_status evaluate_round(throng_solver *solver)
{
    TRY(submit_round(solver));
    return accept_round(solver);
}
