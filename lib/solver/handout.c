#include "handout.h"

#include <stdlib.h>

#include <throng/detail/tally.h>
#include <throng/detail/terms.h>

#include "../error.h"
#include "../ranks/farm.h"
#include "solver.h"

static size_t most_rows(const throng_job *job)
{
    return (size_t)job->runs * (size_t)first_allowance(job);
}

double handout_bytes(const throng_job *job)
{
    return (double)most_rows(job) * sizeof(double) *
           ((job->scales ? 2.0 : 1.0) * job->dim + throng_numbers_per_point(job) +
            job->rules->is_constrained);
}

pool_settings pool_settings_for(const throng_solver *solver, const throng_job *job)
{
    const option_value *common = solver->common;
    const throng_problem *problem = solver->problem;
    return (pool_settings){
        .job = job,
        .stop_requested = solver->stop_requested,
        .words = problem->words,
        .workers = (int)integer_or(&common[OPTION_WORKERS], 1),
        .retries = (int)integer_or(&common[OPTION_RETRIES], 0),
        .timeout = common[OPTION_TIMEOUT].present ? common[OPTION_TIMEOUT].number : INFINITY,
        .constraints = problem->counts_constraints ? problem->objective.constraints : -1,
        .done = -1};
}

static throng_status open_program(throng_solver *solver)
{
    handout *out = &solver->handout;
    pool_settings settings = pool_settings_for(solver, &solver->plan.job);
    if (solver->farm) {
        settings.agents = agents_of(solver->farm);
        settings.workers = settings.agents->count;
    }
    suit_pool_to_checkpoint(solver, &settings);
    return open_pool(&settings, &out->pool);
}

throng_status create_handout(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    handout *out = &solver->handout;
    const size_t rows = out->most_rows = most_rows(job);
    const size_t point_bytes = rows * (size_t)job->dim * sizeof(double);
    out->first_row = calloc((size_t)job->runs + 1, sizeof *out->first_row);
    out->coordinates = malloc(point_bytes);
    out->points = job->scales ? malloc(point_bytes) : out->coordinates;
    out->numbers = malloc(rows * (size_t)throng_numbers_per_point(job) * sizeof *out->numbers);
    if (!out->first_row || !out->coordinates || !out->points || !out->numbers)
        return fail_memory();
    if (job->rules->is_constrained) {
        out->standings = malloc(rows * sizeof *out->standings);
        if (!out->standings)
            return fail_memory();
    }
    const bool is_program = job->objective->form == THRONG_FORM_COMMAND;
    if ((is_program || solver->farm) && !(out->replies = calloc(rows, sizeof *out->replies)))
        return fail_memory();
    if (is_program)
        return open_program(solver);
    return job->objective->form == THRONG_FORM_NONE || solver->farm
               ? THRONG_OK
               : scorer_create(job, &out->scorer);
}

void release_handout(handout *out)
{
    scorer_free(out->scorer);
    close_pool(out->pool);
    for (size_t row = 0; out->replies && row < out->most_rows; row++)
        clear_reply(&out->replies[row]);
    free(out->replies);
    free(out->first_row);
    if (out->points != out->coordinates)
        free(out->points);
    free(out->coordinates);
    free(out->numbers);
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
    if (job->scales)
        decode_points(job, out->coordinates, out->first_row[job->runs], out->points);
    return THRONG_OK;
}

static point_outcome assess_row(const throng_solver *solver, const double *numbers, int64_t row)
{
    const throng_job *job = &solver->plan.job;
    const handout *out = &solver->handout;
    return assess_point(
        solver->problem, job->rules->equality_tolerance, out->points + row * job->dim,
        out->pool ? out->replies[row].numbers : numbers + row * throng_numbers_per_point(job),
        out->pool ? out->replies[row].count : throng_numbers_per_point(job));
}

/* An infeasible point's standing hides its value, so that of each run's best is kept here. */
static void rank_rows(throng_solver *solver, const double *numbers)
{
    const throng_job *job = &solver->plan.job;
    const handout *out = &solver->handout;
    for (int run = 0; run < job->runs; run++) {
        double best_cost = solver->runs[run].best_cost;
        for (int64_t row = out->first_row[run]; row < out->first_row[run + 1]; row++) {
            const point_outcome own = assess_row(solver, numbers, row);
            out->standings[row] = throng_standing(own.value, own.violation, job->rules->sign);
            if (job->rules->sign * out->standings[row] < best_cost) {
                best_cost = job->rules->sign * out->standings[row];
                solver->readout.best_outcomes[run] = own;
            }
        }
    }
}

throng_status take_back(throng_solver *solver, const double *numbers)
{
    const handout *out = &solver->handout;
    if (out->standings)
        rank_rows(solver, numbers);
    return solver->backend->accept(solver->session, out->first_row, out->coordinates,
                                   out->standings ? out->standings : numbers);
}

static void cut_short(throng_solver *solver, int64_t rows)
{
    for (int64_t *at = solver->handout.first_row + solver->plan.job.runs; *at > rows; at--)
        *at = rows;
}

/* Workers finish out of turn. So that no finished point is lost when they are stopped, the gaps go
 * in as invalid points, and are then taken off the counts: the search ends here anyway. */
static throng_status take_back_replies(throng_solver *solver)
{
    const handout *out = &solver->handout;
    int64_t rows = out->first_row[solver->plan.job.runs];
    for (int64_t row = 0; row < rows; row++)
        if (!out->replies[row].is_finished)
            atomic_store(&solver->plan.was_cut, true);
    while (rows > 0 && !out->replies[rows - 1].is_finished)
        rows--;
    cut_short(solver, rows);
    TRY(rows > 0 ? take_back(solver, out->numbers) : THRONG_OK);
    for (int i = 0; i < solver->plan.job.runs; i++) {
        throng_run *run = &solver->runs[i];
        for (int64_t row = out->first_row[i]; row < out->first_row[i + 1]; row++) {
            if (out->replies[row].is_finished)
                continue;
            run->evaluations--;
            run->invalid--;
            run->stop = run->stop == THRONG_RUN_HIT ? run->stop : THRONG_RUN_ACTIVE;
        }
        if (run->best_evaluation > run->evaluations)
            run->best_evaluation = run->evaluations;
    }
    return THRONG_OK;
}

throng_status evaluate_round(throng_solver *solver)
{
    handout *out = &solver->handout;
    TRY(hand_out(solver));
    int64_t rows = out->first_row[solver->plan.job.runs];
    if (out->pool || solver->farm) {
        const throng_status status =
            out->pool ? run_batch(out->pool, out->points, rows, out->replies)
                      : farm_out_rows(solver->farm, out->points, rows, out->numbers, out->replies);
        TRY(take_back_replies(solver));
        return status;
    }
    TRY(score_batch(out->scorer, out->points, &rows, out->numbers, true));
    cut_short(solver, rows);
    return take_back(solver, out->numbers);
}
