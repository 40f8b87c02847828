/* Scores points outside any search. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <throng/support/error.h>
#include <throng/support/text.h>

#include "placement.h"
#include "solver.h"

static throng_status check_points(const throng_solver *solver, const double *points, int64_t count)
{
    if (count < 0)
        return fail(THRONG_ERROR_INPUT, "the number of points cannot be negative");
    TRY(check_objective(solver));
    const throng_problem *problem = solver->problem;
    for (int64_t row = 0; row < count; row++)
        TRY(check_point(problem, points + row * problem->space.dim));
    return check_form_suits(solver, false);
}

/* The caller releases the batch, whatever the outcome. */
static throng_status score_job(throng_solver *solver, const throng_backend *backend,
                               throng_job *job, evaluation_batch *batch)
{
    if (!backend)
        TRY(evaluation_backend(solver, &backend));
    const evaluator_settings settings = evaluator_settings_for(solver, job, backend);
    evaluator *opened = NULL;
    compile_limit limit = limit_of(solver, false);
    impose_limit(&limit);
    throng_status status = plan_source(solver, throng_same_name(backend->name, "cuda"), job);
    if (status == THRONG_OK)
        status = open_evaluator(&settings, &opened);
    if (status == THRONG_OK)
        status = evaluate_batch(opened, batch);
    lift_limit(&limit);
    if (status == THRONG_OK && report_of(opened).first_failure)
        status = fail(THRONG_ERROR_CALLBACK, "%s", report_of(opened).first_failure);
    close_evaluator(opened);
    return status;
}

static throng_status score_rows(throng_solver *solver, const throng_backend *backend,
                                evaluation_batch *batch)
{
    job_plan scoring;
    plan_evaluation(solver, &scoring);
    return score_job(solver, backend, &scoring.job, batch);
}

throng_status score_in_f64(throng_solver *solver, bool with_gradient, evaluation_batch *batch)
{
    job_plan scoring;
    plan_evaluation(solver, &scoring);
    scoring.job.f32 = false;
    scoring.job.with_gradient = with_gradient;
    return score_job(solver, NULL, &scoring.job, batch);
}

throng_status throng_solver_evaluate(throng_solver *solver, const double *points, int64_t count,
                                     double *values)
{
    if (!solver || !points || !values)
        return fail_null();
    TRY(check_points(solver, points, count));
    evaluation_batch rows = {.points = points, .count = count};
    const throng_status status = count ? score_rows(solver, NULL, &rows) : THRONG_OK;
    for (int64_t row = 0; status == THRONG_OK && row < count; row++)
        values[row] = *numbers_of(&rows, row);
    release_batch(&rows);
    return status;
}

throng_status assess_infeasible_bests(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const size_t dim = (size_t)job->dim;
    size_t count = 0;
    for (int i = 0; i < job->runs; i++)
        count += is_infeasible(job, &solver->runs[i]);
    if (count == 0)
        return THRONG_OK;
    double *points = malloc(count * dim * sizeof *points);
    if (!points)
        return fail_memory();
    for (size_t i = 0, row = 0; row < count; i++)
        if (is_infeasible(job, &solver->runs[i]))
            memcpy(points + row++ * dim, solver->archive.best_points + i * dim,
                   dim * sizeof *points);
    evaluation_batch rows = {.points = points, .count = (int64_t)count};
    const throng_status status = score_rows(solver, solver->backend, &rows);
    for (size_t i = 0, row = 0; status == THRONG_OK && row < count; i++) {
        if (!is_infeasible(job, &solver->runs[i]))
            continue;
        const throng_evaluation best =
            assess_point(solver->problem, job->rules, points + row * dim,
                         numbers_of(&rows, (int64_t)row), rows.width, NULL);
        keep_evaluation(&solver->archive, (int)i, &best);
        row++;
    }
    release_batch(&rows);
    free(points);
    return status;
}

static throng_status keep_score(throng_solver *solver, const evaluation_batch *row)
{
    const throng_problem *problem = solver->problem;
    double *room = calloc((size_t)row->width + (size_t)problem->formulas.count, sizeof *room);
    if (!room)
        return fail_memory();
    const throng_rules rules = {.equality_tolerance = equality_tolerance(solver)};
    const throng_evaluation own =
        assess_point(problem, &rules, row->points, row->numbers, row->width, room);
    throng_score *score = &solver->score;
    free((void *)score->constraints);
    *score = (throng_score){own.value, own.violation, own.constraint_count, room, NAN};
    if (problem->type.estimate)
        score->value = problem->type.estimate(problem, row->points, &score->standard_error);
    return THRONG_OK;
}

throng_status throng_solver_score(throng_solver *solver, const double *point,
                                  const throng_score **score)
{
    if (!solver || !point || !score)
        return fail_null();
    *score = NULL;
    TRY(check_points(solver, point, 1));
    evaluation_batch row = {.points = point, .count = 1};
    throng_status status = score_rows(solver, NULL, &row);
    if (status == THRONG_OK && (status = keep_score(solver, &row)) == THRONG_OK)
        *score = &solver->score;
    release_batch(&row);
    return status;
}
