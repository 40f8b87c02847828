/* Scores the runs' best points again, where a back end has kept only their ranking keys. */
#include <stdlib.h>
#include <string.h>

#include <throng/kernel/philox.h>
#include <throng/support/error.h>

#include "solver.h"

/* That show how fast the constraints change there. */
enum { NEIGHBOURS = 2 };

/* Each variable moves by another amount, so that their effects do not cancel. */
static void write_neighbour(const throng_job *job, const variable_space *space, int index,
                            double *x)
{
    const double of_point = point_size(space, x);
    for (int d = 0; index > 0 && space->kind == THRONG_BOX && d < space->dim; d++) {
        const double share = throng_philox(0, (uint32_t)d, (uint32_t)index, 0, 0).word[0] * 0x1p-42;
        if (!(flags_of(space, d) & THRONG_INTEGER))
            x[d] = nearby_value(space, d, x[d], share * variable_size(space, d, x[d], of_point));
        x[d] = job->f32 ? (float)x[d] : x[d];
    }
}

static bool needs_assessing(const throng_solver *solver, int run)
{
    return solver->done && !has_front(solver->problem)
               ? solver->runs[run].best_cost < INFINITY
               : is_infeasible(&solver->plan.job, &solver->runs[run]);
}

/* Formulas alone need no call of the objective, unless a value is missing. */
static bool needs_objective(const throng_solver *solver, int run)
{
    return needs_assessing(solver, run) && (solver->problem->objective.constraints > 0 ||
                                            is_infeasible(&solver->plan.job, &solver->runs[run]));
}

static void write_points(const throng_solver *solver, int run, int count, double *points)
{
    const size_t dim = (size_t)solver->plan.job.dim;
    for (int i = 0; i < count; i++, points += dim) {
        memcpy(points, solver->archive.best_points + (size_t)run * dim, dim * sizeof *points);
        write_neighbour(&solver->plan.job, &solver->problem->space, i, points);
    }
}

/* `numbers` has rows of the objective's, `stride` apart. `room` is for the points and then the
 * constraints. */
static void assess_run(throng_solver *solver, int run, const double *numbers, int stride,
                       double *room)
{
    const throng_job *job = &solver->plan.job;
    const int count = solver->done ? 1 + NEIGHBOURS : 1;
    write_points(solver, run, count, room);
    for (size_t i = 0; i < (size_t)count; i++) {
        const throng_evaluation own = assess_point(
            solver->problem, job->rules, room + i * (size_t)job->dim, numbers + i * (size_t)stride,
            throng_numbers_per_point(job), room + (size_t)count * (size_t)job->dim);
        if (i > 0) {
            note_neighbour(&solver->best_constraints, run, &own);
            continue;
        }
        keep_evaluation(&solver->archive, run, &own);
        if (solver->done)
            keep_constraints(&solver->best_constraints, run, &own, NULL,
                             job->rules->equality_tolerance);
    }
}

throng_status assess_bests(throng_solver *solver)
{
    const throng_job *job = &solver->plan.job;
    const size_t dim = (size_t)job->dim;
    const int each = solver->done && job->objective->constraints > 0 ? 1 + NEIGHBOURS : 1;
    size_t count = 0;
    for (int i = 0; i < job->runs; i++)
        count += needs_objective(solver, i) ? (size_t)each : 0;
    const size_t room = (1 + NEIGHBOURS) * dim + (size_t)most_constraints(solver->problem);
    double *points = malloc((count * dim + room) * sizeof *points);
    if (!points)
        return fail_memory();
    evaluation_batch rows = {.points = points};
    for (int i = 0; i < job->runs; i++) {
        if (!needs_objective(solver, i))
            continue;
        write_points(solver, i, each, points + (size_t)rows.count * dim);
        rows.count += each;
    }
    const throng_status status =
        count > 0 ? score_points(solver, solver->backend, &rows) : THRONG_OK;
    for (int64_t i = 0, row = 0; status == THRONG_OK && i < job->runs; i++) {
        const double value = job->rules->sign * solver->runs[i].best_cost;
        const bool was_scored = needs_objective(solver, (int)i);
        if (needs_assessing(solver, (int)i))
            assess_run(solver, (int)i, was_scored ? numbers_of(&rows, row) : &value,
                       each > 1 ? rows.width : 0, points + count * dim);
        row += was_scored ? each : 0;
    }
    release_batch(&rows);
    free(points);
    return status;
}
