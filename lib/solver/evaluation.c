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

throng_status score_points(throng_solver *solver, const throng_backend *backend,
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
    const throng_status status = count ? score_points(solver, NULL, &rows) : THRONG_OK;
    const int objectives = count_objectives(solver->problem);
    for (int64_t row = 0; status == THRONG_OK && row < count; row++) {
        const double *numbers = numbers_of(&rows, row);
        double *own = memcpy(values + row * objectives, numbers, (size_t)objectives * sizeof *own);
        *own = reported_value(solver->problem, *own, rows.width > 1 ? numbers[1] : 0);
    }
    release_batch(&rows);
    return status;
}

/* By one more point, with every variable moved. `x` is room for it. */
static throng_status look_for_curvature(throng_solver *solver, const equality_scales *scales,
                                        const double *centre, double *x)
{
    const throng_problem *problem = solver->problem;
    const variable_space *space = &problem->space;
    const double of_point = point_size(space, centre);
    for (int d = 0; d < space->dim; d++)
        x[d] =
            nearby_value(space, d, centre[d], 0.01 * variable_size(space, d, centre[d], of_point));
    evaluation_batch row = {.points = x, .count = 1};
    const throng_status status = score_points(solver, NULL, &row);
    if (status == THRONG_OK)
        note_curvature(
            scales, 0,
            &(throng_evaluation){.point = x,
                                 .constraint_count = row.width - count_objectives(problem) +
                                                     problem->formulas.count,
                                 .constraints = row.numbers + count_objectives(problem)});
    release_batch(&row);
    return status;
}

static throng_status measure_equalities(throng_solver *solver, const equality_scales *scales,
                                        const throng_evaluation *centre)
{
    enum { BATCH_NUMBERS = 1 << 22 };
    const size_t dim = (size_t)solver->problem->space.dim;
    const int objectives = count_objectives(solver->problem);
    const size_t probes = PROBES_PER_VARIABLE * dim;
    const size_t most = probes * dim < BATCH_NUMBERS ? probes : BATCH_NUMBERS / dim;
    double *points = calloc(most, dim * sizeof *points);
    evaluation_batch rows = {.points = points};
    throng_status status = points ? THRONG_OK : fail_memory();
    move_anchor(scales, 0, centre);
    for (size_t next = 0; status == THRONG_OK && next < probes;) {
        size_t count = 0;
        for (; next < probes && count < most; next++)
            count += write_probe(scales, 0, (int)next, points + count * dim);
        rows.count = (int64_t)count;
        status = count > 0 ? score_points(solver, NULL, &rows) : THRONG_OK;
        for (size_t row = 0; status == THRONG_OK && row < count; row++)
            take_probe(scales, 0, points + row * dim, numbers_of(&rows, (int64_t)row) + objectives,
                       rows.width - objectives);
    }
    if (status == THRONG_OK)
        status = look_for_curvature(solver, scales, centre->point, points);
    release_batch(&rows);
    free(points);
    return status;
}

/* By the wide share, which passes the result of any search. */
static throng_status judge_alone(throng_solver *solver, throng_evaluation *point)
{
    const bool f32 = solver->common[OPTION_PRECISION].integer == 1;
    constraint_judge judge;
    throng_status status = open_judge(solver->problem, WIDE_SHARE, f32, 1, &judge);
    if (status == THRONG_OK && judge.scales.own_count > 0 && point->cost < INFINITY)
        status = measure_equalities(solver, &judge.scales, point);
    if (status == THRONG_OK)
        judge_point(&judge, 0, -INFINITY, point);
    release_judge(&judge);
    return status;
}

static throng_status keep_score(throng_solver *solver, const evaluation_batch *row)
{
    const throng_problem *problem = solver->problem;
    double *room = calloc((size_t)row->width + (size_t)problem->formulas.count, sizeof *room);
    if (!room)
        return fail_memory();
    const throng_rules rules = {
        .sign = 1, .is_constrained = true, .equality_tolerance = equality_tolerance(solver)};
    throng_evaluation own =
        assess_point(problem, &rules, row->points, row->numbers, row->width, room);
    const throng_status status =
        has_relative_equalities(solver) ? judge_alone(solver, &own) : THRONG_OK;
    throng_score *score = &solver->score;
    free((void *)score->constraints);
    const int objectives = count_objectives(problem);
    double *values =
        memcpy(room + own.constraint_count, row->numbers, (size_t)objectives * sizeof *values);
    *score = (throng_score){own.value,  own.violation, own.constraint_count, room, NAN,
                            objectives, values};
    if (problem->type.estimate && own.value < INFINITY)
        score->value = problem->type.estimate(problem, row->points, &score->standard_error);
    if (objectives == 1)
        *values = score->value;
    return status;
}

throng_status throng_solver_score(throng_solver *solver, const double *point,
                                  const throng_score **score)
{
    if (!solver || !point || !score)
        return fail_null();
    *score = NULL;
    TRY(check_points(solver, point, 1));
    evaluation_batch row = {.points = point, .count = 1};
    throng_status status = score_points(solver, NULL, &row);
    if (status == THRONG_OK && (status = keep_score(solver, &row)) == THRONG_OK)
        *score = &solver->score;
    release_batch(&row);
    return status;
}
