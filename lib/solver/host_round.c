#include "host_round.h"

#include <stdlib.h>

#include <throng/detail/bookkeeping.h>
#include <throng/detail/sizes.h>
#include <throng/support/error.h>

#include "../cpu/backend.h"
#include "../cpu/host_method.h"
#include "solver.h"

static size_t most_rows(const throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const int each =
        solver->placement.host_evaluates ? largest_batch_size(job) : job->shape->host_rows;
    return (size_t)job->runs * (size_t)(job->rules->budget < each ? job->rules->budget : each);
}

static bool needs_probes(const throng_solver *solver)
{
    return solver->plan.job.host_judges && count_own_equalities(solver->problem) > 0;
}

double host_round_bytes(const throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const double numbers = (job->scales ? 2.0 : 1.0) * job->dim + throng_numbers_per_point(job) +
                           job->rules->is_constrained;
    const double rows = (needs_probes(solver) ? 2.0 : 1.0) * (double)most_rows(solver);
    return rows * (numbers * sizeof(double) + sizeof(evaluation_status)) +
           (job->host_judges ? judge_bytes(solver->problem, job->runs) : 0);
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
        .constraints = reveals_constraints(problem)
                           ? -1
                           : problem->objective.further_values + problem->objective.constraints,
        .done = -1};
}

evaluator_settings evaluator_settings_for(const throng_solver *solver, const throng_job *job,
                                          const throng_backend *backend)
{
    return (evaluator_settings){.job = job,
                                .backend = backend && !is_cpu(backend) ? backend : NULL,
                                .program = pool_settings_for(solver)};
}

throng_status open_device_evaluator(throng_solver *solver)
{
    evaluator_settings settings =
        evaluator_settings_for(solver, &solver->plan.job, solver->backend);
    settings.is_interruptible = true;
    settings.placement = &solver->placement;
    settings.most_rows = (int64_t)most_rows(solver);
    return open_evaluator(&settings, &solver->host_round.evaluator);
}

throng_status create_host_round(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    host_round *out = &solver->host_round;
    const size_t rows = most_rows(solver);
    const size_t point_bytes = rows * (size_t)job->dim * sizeof(double);
    out->first_row = calloc((size_t)job->runs + 1, sizeof *out->first_row);
    out->coordinates = malloc(point_bytes);
    out->points = job->scales ? malloc(point_bytes) : out->coordinates;
    out->keys = job->rules->is_constrained ? malloc(rows * sizeof *out->keys) : NULL;
    out->constraints = malloc(((size_t)most_constraints(solver->problem) + 1) * sizeof(double));
    if (!out->first_row || !out->coordinates || !out->points ||
        (job->rules->is_constrained && !out->keys) || !out->constraints)
        return fail_memory();
    if (job->host_judges)
        TRY(open_judge(solver->problem, job->method->ask ? NARROW_SHARE : WIDE_SHARE, job->f32,
                       job->runs, &out->judge));
    TRY(needs_probes(solver) ? open_probing(solver, (int64_t)rows) : THRONG_OK);
    out->batch = (evaluation_batch){.points = out->points, .count = (int64_t)rows};
    TRY(reset_batch(&out->batch, throng_numbers_per_point(job)));
    if (out->evaluator)
        return THRONG_OK;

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
    release_judge(&out->judge);
    release_probing(&out->probing);
    *out = (host_round){0};
}

void save_host_round(checkpoint_writer *writer, const throng_solver *solver)
{
    if (solver->host_round.keys)
        save_best_constraints(writer, &solver->best_constraints);
    if (solver->plan.job.host_judges)
        save_judge(writer, &solver->host_round.judge);
    if (needs_probes(solver))
        save_probing(writer, solver);
}

throng_status load_host_round(const checkpoint_file *file, throng_solver *solver)
{
    if (solver->host_round.keys)
        TRY(load_best_constraints(file, &solver->best_constraints));
    if (solver->plan.job.host_judges)
        TRY(load_judge(file, &solver->host_round.judge));
    return needs_probes(solver) ? load_probing(file, solver) : THRONG_OK;
}

/* ---- Submitting ---- */

/* The user's starts stay as they are. */
static void move_rows_onto_equalities(throng_solver *solver, int run)
{
    const throng_job *job = &solver->plan.job;
    const host_round *out = &solver->host_round;
    const throng_run *record = &solver->runs[run];
    const bool is_placed = job->method->ask && has_placed_rows(host_session(solver), run);
    const int64_t starts_left =
        record->round > 0 ? 0 : job->rules->start_count - record->evaluations / job->rules->rounds;
    for (int64_t row = out->first_row[run] + (starts_left > 0 ? starts_left : 0);
         row < out->first_row[run + 1]; row++)
        if (move_onto_equalities(&out->judge.scales, run, is_placed, out->points + row * job->dim))
            encode_point(&solver->plan.box, job->f32, out->points + row * job->dim,
                         out->coordinates + row * job->dim);
}

throng_status submit_round(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    host_round *out = &solver->host_round;
    if (is_probing(&out->probing))
        return submit_batch(out->evaluator, &out->probing.batch);
    for (int i = 0; i < job->runs; i++) {
        const throng_run *run = &solver->runs[i];
        out->first_row[i + 1] =
            out->first_row[i] + (run->stop == THRONG_RUN_ACTIVE ? run->batch_size : 0);
    }
    TRY(solver->stepper->propose(solver->session, out->first_row, out->coordinates));
    out->batch.count = out->first_row[job->runs];
    decode_points(&solver->plan.box, out->coordinates, out->batch.count, out->points);
    for (int run = 0; job->host_judges && run < job->runs; run++)
        move_rows_onto_equalities(solver, run);
    return submit_batch(out->evaluator, &out->batch);
}

/* ---- Accepting ---- */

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

/* A method of fronts corrects the points that miss, and knows no tolerances. */
static void zero_equalities_that_hold(const throng_solver *solver, const throng_evaluation *point)
{
    const host_round *out = &solver->host_round;
    for (int i = 0; i < point->constraint_count; i++)
        if (is_equality(solver->problem, point->constraint_count, i) &&
            fabs(out->constraints[i]) <= (solver->plan.job.host_judges
                                              ? out->judge.tolerances[i]
                                              : solver->plan.rules.equality_tolerance))
            out->constraints[i] = 0;
}

/* The archive and a host method get each evaluation whole. A kernel gets only its key. */
static void pass_on_evaluations(throng_solver *solver, int run)
{
    const throng_job *job = &solver->plan.job;
    const host_round *out = &solver->host_round;
    double best_cost = solver->runs[run].best_cost;
    for (int64_t row = out->first_row[run]; row < out->first_row[run + 1]; row++) {
        throng_evaluation own = evaluation_of(solver, row);
        if (job->host_judges && own.cost < INFINITY) {
            judge_point(&out->judge, run, solver->runs[run].best_cost, &own);
            note_curvature(&out->judge.scales, run, &own);
        }
        if (own.cost < best_cost) {
            best_cost = own.cost;
            keep_evaluation(&solver->archive, run, &own);
            if (out->keys)
                keep_constraints(&solver->best_constraints, run, &own, out->judge.tolerances,
                                 job->rules->equality_tolerance);
        } else if (out->keys && own.cost < INFINITY) {
            note_neighbour(&solver->best_constraints, run, &own);
        }
        double costs[THRONG_MAX_OBJECTIVES];
        if (has_front(solver->problem)) {
            zero_equalities_that_hold(solver, &own);
            archive_evaluation(solver, run, costs, &own);
        }
        if (out->keys)
            out->keys[row] = job->rules->sign * own.cost;
        if (job->method->ask && out->batch.statuses[row] != EVALUATION_PENDING)
            tell_host_method(host_session(solver), run, (int)(row - out->first_row[run]),
                             out->coordinates + row * job->dim, &own);
    }
}

static throng_status accept_rows(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const host_round *out = &solver->host_round;
    for (int run = 0; (out->keys || job->method->ask) && run < job->runs; run++)
        pass_on_evaluations(solver, run);
    TRY(solver->stepper->accept(solver->session, out->first_row, out->coordinates,
                                out->keys ? out->keys : out->batch.numbers));
    return charge_probes(solver, false);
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

/* Learns the constraints' sizes from a run's first round, and whether its best point needs probes.
 */
static void preview_rows(throng_solver *solver, int run)
{
    const host_round *out = &solver->host_round;
    const int64_t first = out->first_row[run];
    const int64_t end = out->first_row[run + 1];
    for (int64_t row = first; solver->runs[run].evaluations == 0 && row < end; row++) {
        const throng_evaluation own = evaluation_of(solver, row);
        survey_point(&out->judge, run, &own);
    }
    double least = solver->runs[run].best_cost;
    int64_t leader = -1;
    for (int64_t row = first; needs_probes(solver) && row < end; row++) {
        throng_evaluation own = evaluation_of(solver, row);
        judge_point(&out->judge, run, -INFINITY, &own);
        leader = own.cost < least ? row : leader;
        least = fmin(own.cost, least);
    }
    if (leader < 0)
        return;
    throng_evaluation own = evaluation_of(solver, leader);
    judge_point(&out->judge, run, -INFINITY, &own);
    consider_probing(solver, run, &own, end - first);
}

throng_status accept_round(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    host_round *out = &solver->host_round;
    const throng_status status = await_batch(out->evaluator);
    if (is_probing(&out->probing)) {
        if (!take_probes(solver) || status != THRONG_OK)
            abandon_probing(solver);
    } else if (job->host_judges && status == THRONG_OK && blank_rows_not_done(&out->batch) == 0) {
        for (int run = 0; run < job->runs; run++)
            preview_rows(solver, run);
    }
    if (!is_probing(&out->probing) || !write_probes(solver))
        TRY(accept_finished_rows(solver));
    return status;
}

throng_status release_held_round(throng_solver *solver)
{
    if (!is_probing(&solver->host_round.probing))
        return THRONG_OK;
    abandon_probing(solver);
    return accept_finished_rows(solver);
}

/* A held one is released as its search ends. */
void salvage_round(throng_solver *solver)
{
    evaluator *own = solver->host_round.evaluator;
    if (own->type->salvage)
        own->type->salvage(own);
    if (is_probing(&solver->host_round.probing))
        take_probes(solver);
    else
        accept_finished_rows(solver);
}

throng_status evaluate_round(throng_solver *solver)
{
    do {
        TRY(submit_round(solver));
        TRY(accept_round(solver));
    } while (is_probing(&solver->host_round.probing));
    return THRONG_OK;
}
