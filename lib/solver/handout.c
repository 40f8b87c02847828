#include "handout.h"

#include <stdlib.h>

#include <throng/detail/tally.h>
#include <throng/detail/terms.h>

#include "../cpu/backend.h"
#include "../error.h"
#include "../ranks/farm.h"
#include "solver.h"

static size_t most_rows(const throng_job *job)
{
    return (size_t)job->runs * (size_t)first_allowance(job);
}

double handout_bytes(const throng_job *job)
{
    const double numbers = (job->scales ? 2.0 : 1.0) * job->dim + throng_numbers_per_point(job) +
                           job->rules->is_constrained;
    return (double)most_rows(job) * (numbers * sizeof(double) + sizeof(evaluation_status));
}

static pool_settings pool_settings_for(const throng_solver *solver, const throng_job *job)
{
    const option_value *common = solver->common;
    const throng_problem *problem = solver->problem;
    return (pool_settings){
        .dim = job->dim,
        .stop_requested = solver->stop_requested,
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
                                .program = pool_settings_for(solver, job)};
}

throng_status create_handout(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    handout *out = &solver->handout;
    const size_t rows = most_rows(job);
    const size_t point_bytes = rows * (size_t)job->dim * sizeof(double);
    out->first_row = calloc((size_t)job->runs + 1, sizeof *out->first_row);
    out->coordinates = malloc(point_bytes);
    out->points = job->scales ? malloc(point_bytes) : out->coordinates;
    out->standings = job->rules->is_constrained ? malloc(rows * sizeof *out->standings) : NULL;
    if (!out->first_row || !out->coordinates || !out->points ||
        (job->rules->is_constrained && !out->standings))
        return fail_memory();
    out->batch = (evaluation_batch){.points = out->points, .count = (int64_t)rows};
    TRY(reset_batch(&out->batch, throng_numbers_per_point(job)));

    evaluator_settings settings = evaluator_settings_for(solver, job, NULL);
    settings.is_interruptible = true;
    suit_pool_to_checkpoint(solver, &settings.program);
    return solver->farm ? open_farm_evaluator(solver->farm, settings, &out->evaluator)
                        : open_evaluator(&settings, &out->evaluator);
}

void release_handout(handout *out)
{
    close_evaluator(out->evaluator);
    release_batch(&out->batch);
    free(out->first_row);
    if (out->points != out->coordinates)
        free(out->points);
    free(out->coordinates);
    free(out->standings);
    *out = (handout){0};
}

throng_status hand_out(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    handout *out = &solver->handout;
    for (int i = 0; i < job->runs; i++) {
        const throng_run *run = &solver->runs[i];
        out->first_row[i + 1] =
            out->first_row[i] + (run->stop == THRONG_RUN_ACTIVE ? run->allowance : 0);
    }
    TRY(solver->backend->propose(solver->session, out->first_row, out->coordinates));
    out->batch.count = out->first_row[job->runs];
    if (job->scales)
        decode_points(job, out->coordinates, out->batch.count, out->points);
    return submit_batch(out->evaluator, &out->batch);
}

/* An infeasible point's standing hides its value, so that of each run's best is kept here. */
static void rank_rows(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const handout *out = &solver->handout;
    for (int run = 0; run < job->runs; run++) {
        double best_cost = solver->runs[run].best_cost;
        for (int64_t row = out->first_row[run]; row < out->first_row[run + 1]; row++) {
            const point_outcome own = assess_point(solver->problem, job->rules->equality_tolerance,
                                                   out->points + row * job->dim,
                                                   numbers_of(&out->batch, row), out->batch.width);
            out->standings[row] = throng_standing(own.value, own.violation, job->rules->sign);
            if (job->rules->sign * out->standings[row] < best_cost) {
                best_cost = job->rules->sign * out->standings[row];
                solver->readout.best_outcomes[run] = own;
            }
        }
    }
}

static throng_status accept_rows(throng_solver *solver)
{
    const handout *out = &solver->handout;
    if (out->standings)
        rank_rows(solver);
    return solver->backend->accept(solver->session, out->first_row, out->coordinates,
                                   out->standings ? out->standings : out->batch.numbers);
}

static void discount_pending_rows(throng_solver *solver)
{
    const handout *out = &solver->handout;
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
    handout *out = &solver->handout;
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

throng_status take_back(throng_solver *solver)
{
    const throng_status status = await_batch(solver->handout.evaluator);
    TRY(accept_finished_rows(solver));
    return status;
}

void salvage_round(throng_solver *solver)
{
    evaluator *own = solver->handout.evaluator;
    if (own->type->salvage)
        own->type->salvage(own);
    accept_finished_rows(solver);
}

throng_status evaluate_round(throng_solver *solver)
{
    TRY(hand_out(solver));
    return take_back(solver);
}
