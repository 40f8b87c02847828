/* Where the host sees each evaluation, it keeps an archive. Where generations stay on a GPU, the
 * population and its last children are the archive, and are read only when a front is wanted. */
#include "fronts.h"

#include <stdlib.h>

#include <throng/detail/bookkeeping.h>
#include <throng/detail/constraints.h>
#include <throng/support/error.h>

#include "solver.h"

throng_status check_front_options(const throng_solver *solver)
{
    static const int of_one[] = {OPTION_TARGET, OPTION_TARGET_ERROR, OPTION_STAGNATION};
    if (!has_front(solver->problem))
        return solver->common[OPTION_FRONT_SIZE].present
                   ? fail_input("front_size has no effect with one objective")
                   : THRONG_OK;
    for (size_t i = 0; i < sizeof of_one / sizeof *of_one; i++)
        if (solver->common[of_one[i]].present)
            return fail_input("%s is for one objective: a search for a front ends by evals or time",
                              common_options[of_one[i]].name);
    return THRONG_OK;
}

int front_size_of(const throng_solver *solver)
{
    return (int)integer_or(&solver->common[OPTION_FRONT_SIZE], 100);
}

static bool is_on_host(const throng_solver *solver)
{
    return solver->placement.host_evaluates;
}

static throng_status make_room_for_a_round(throng_solver *solver)
{
    for (int run = 0; is_on_host(solver) && run < solver->fronts.count; run++)
        TRY(make_room_in_archive(&solver->fronts.archives[run], solver->runs[run].batch_size));
    return THRONG_OK;
}

throng_status open_fronts(throng_solver *solver)
{
    if (!has_front(solver->problem))
        return THRONG_OK;
    search_fronts *own = &solver->fronts;
    const int runs = solver->plan.job.runs;
    own->archives = calloc((size_t)runs, sizeof *own->archives);
    own->presented = calloc((size_t)runs + 1, sizeof *own->presented);
    own->due = calloc((size_t)runs, sizeof *own->due);
    if (!own->archives || !own->presented || !own->due)
        return fail_memory();
    own->count = runs;
    for (int run = 0; run < runs; run++)
        own->archives[run] =
            (front_archive){solver->problem->space.dim, count_objectives(solver->problem),
                            .front_size = front_size_of(solver)};
    if (solver->ranks.gathering || !is_on_host(solver))
        return THRONG_OK;
    const int64_t budget = solver->plan.shape.budget < INT64_MAX ? solver->plan.rules.budget : 0;
    TRY(throng_check_memory((double)solver->placement.memory_bytes +
                            runs * likely_archive_bytes(own->archives, budget)));
    return make_room_for_a_round(solver);
}

void release_fronts(search_fronts *fronts)
{
    for (int run = 0; run < fronts->count; run++)
        release_front_archive(&fronts->archives[run]);
    for (int i = 0; fronts->count > 0 && i <= fronts->count; i++) {
        const presented_front *front = &fronts->presented[i];
        free(front->points);
        free(front->values);
        free(front->trace_evaluations);
        free(front->trace_values);
        free(front->trace_seconds);
    }
    free(fronts->archives);
    free(fronts->presented);
    free(fronts->due);
    *fronts = (search_fronts){0};
}

void archive_evaluation(throng_solver *solver, int run, double *costs,
                        throng_evaluation *evaluation)
{
    const throng_problem *problem = solver->problem;
    for (int m = 0; m < count_objectives(problem); m++)
        costs[m] = throng_objective_cost(evaluation->cost,
                                         evaluation->values ? evaluation->values[m] : NAN,
                                         sign_of(problem, m) < 0);
    evaluation->costs = costs;
    if (evaluation->cost < THRONG_INFEASIBLE_COST)
        add_to_archive(&solver->fronts.archives[run], evaluation->point, costs);
}

/* ---- Choosing from either ---- */

typedef struct chosen_rows {
    cost_rows all;
    double *copy; /* of those, from a GPU */
    int stride;   /* between the rows of its population that they are */
    int32_t *listed;
    int count;
} chosen_rows;

static const throng_stage *survival_stage(const throng_job *job)
{
    for (int i = 0; i < job->stage_count; i++)
        if (job->stages[i].kind == THRONG_STAGE_SURVIVAL)
            return &job->stages[i];
    return NULL;
}

static throng_status read_state(const throng_solver *solver, int run, int array, size_t first,
                                size_t count, double *numbers)
{
    const throng_job *job = &solver->plan.job;
    const size_t offset = (size_t)run * job->state_bytes + job->state_offsets[array];
    return solver->stepper->copy_state(solver->session, offset + first * sizeof *numbers,
                                       count * sizeof *numbers, numbers);
}

/* A rough choice must be quick beside a generation there, and so takes a sample. */
static throng_status read_population(const throng_solver *solver, int run, subset_effort effort,
                                     chosen_rows *chosen)
{
    enum { SAMPLE = 4096 };
    const throng_stage *stage = survival_stage(&solver->plan.job);
    const size_t objectives = (size_t)chosen->all.objectives;
    if (!stage || solver->last_read.is_final)
        return THRONG_OK;
    if (!(chosen->copy = malloc((size_t)stage->count * objectives * sizeof(double))))
        return fail_memory();
    TRY(read_state(solver, run, stage->input, 0, (size_t)stage->count * objectives, chosen->copy));
    chosen->stride = effort == THOROUGHLY ? 1 : (stage->count - 1) / SAMPLE + 1;
    chosen->all.costs = chosen->copy;
    chosen->all.count = stage->count / chosen->stride;
    for (size_t row = 1; chosen->stride > 1 && row < (size_t)chosen->all.count; row++)
        memcpy(chosen->copy + row * objectives,
               chosen->copy + row * (size_t)chosen->stride * objectives,
               objectives * sizeof(double));
    return THRONG_OK;
}

/* Call release_chosen whatever the outcome. */
static throng_status choose_rows(const throng_solver *solver, int run, subset_effort effort,
                                 chosen_rows *chosen)
{
    *chosen = (chosen_rows){.all = archived_rows(&solver->fronts.archives[run])};
    TRY(is_on_host(solver) ? THRONG_OK : read_population(solver, run, effort, chosen));
    return choose_subset(chosen->all, front_size_of(solver), effort, &chosen->listed,
                         &chosen->count);
}

static void release_chosen(const chosen_rows *chosen)
{
    free(chosen->copy);
    free(chosen->listed);
}

/* On the host's threads, where all that can fail is memory. */
static throng_status for_due_runs(throng_solver *solver, int count,
                                  throng_status (*work)(throng_solver *solver, int run))
{
    const int *due = solver->fronts.due;
    if (!is_on_host(solver) || count <= 1) {
        for (int i = 0; i < count; i++)
            TRY(work(solver, due[i]));
        return THRONG_OK;
    }
    bool has_failed = false;
#pragma omp parallel for schedule(dynamic) num_threads(solver->plan.job.threads)                   \
    reduction(|                                                                                    \
              : has_failed)
    for (int i = 0; i < count; i++)
        has_failed |= work(solver, due[i]) != THRONG_OK;
    return has_failed ? fail_memory() : THRONG_OK;
}

/* ---- Between generations ---- */

/* Four for each doubling of the evaluations. A run's end gets the result's own front. */
static bool is_entry_due(const throng_solver *solver, int run)
{
    const throng_run *record = &solver->runs[run];
    const int64_t noted = solver->fronts.archives[run].noted;
    return solver->plan.rules.trace_length > 0 && record->evaluations > noted &&
           (record->stop == THRONG_RUN_ACTIVE || record->stop == THRONG_RUN_HELD) &&
           (noted == 0 ||
            throng_trace_index(record->evaluations) / 2 > throng_trace_index(noted) / 2);
}

static throng_status tend_run(throng_solver *solver, int run)
{
    front_archive *archive = &solver->fronts.archives[run];
    TRY(is_sifting_due(archive) ? sift_archive(archive) : THRONG_OK);
    if (!is_entry_due(solver, run))
        return THRONG_OK;
    const double seconds = throng_control_seconds(&solver->control);
    chosen_rows chosen;
    throng_status status = choose_rows(solver, run, ROUGHLY, &chosen);
    if (status == THRONG_OK)
        status = add_to_history(archive, solver->runs[run].evaluations, seconds, chosen.all,
                                chosen.listed, chosen.count);
    release_chosen(&chosen);
    return status;
}

throng_status tend_fronts(throng_solver *solver)
{
    int count = 0;
    for (int run = 0; run < solver->fronts.count; run++)
        if (is_sifting_due(&solver->fronts.archives[run]) || is_entry_due(solver, run))
            solver->fronts.due[count++] = run;
    TRY(for_due_runs(solver, count, tend_run));
    return make_room_for_a_round(solver);
}

/* ---- Results ---- */

static throng_status fetch_point(const throng_solver *solver, int run, size_t row, double *point)
{
    const size_t dim = (size_t)solver->plan.job.dim;
    if (is_on_host(solver)) {
        memcpy(point, solver->fronts.archives[run].points.numbers + row * dim, dim * sizeof *point);
        return THRONG_OK;
    }
    TRY(read_state(solver, run, solver->plan.method.points_array, row * dim, dim, point));
    decode_points(&solver->plan.box, point, 1, point);
    return THRONG_OK;
}

/* A report of progress must not hold the search up. */
static throng_status choose_front(throng_solver *solver, int run)
{
    presented_front *front = &solver->fronts.presented[run];
    const bool has_ended = solver->done || solver->runs[run].stop > THRONG_RUN_ACTIVE;
    chosen_rows chosen;
    throng_status status =
        choose_rows(solver, run, has_ended && !solver->is_watched ? THOROUGHLY : ROUGHLY, &chosen);
    if (status == THRONG_OK)
        status = resize_front(solver, front, chosen.count);
    for (size_t i = 0; status == THRONG_OK && i < (size_t)chosen.count; i++) {
        apply_signs(solver, row_at(chosen.all, chosen.listed[i]),
                    front->values + i * (size_t)chosen.all.objectives);
        status = fetch_point(solver, run,
                             (size_t)chosen.listed[i] * (size_t)(chosen.copy ? chosen.stride : 1),
                             front->points + i * (size_t)solver->plan.job.dim);
    }
    release_chosen(&chosen);
    TRY(status);
    throng_result *result = &solver->results.runs[run];
    result->front_size = front->size;
    result->front_points = front->size > 0 ? front->points : NULL;
    result->front_values = front->size > 0 ? front->values : NULL;
    return THRONG_OK;
}

throng_status choose_fronts(throng_solver *solver)
{
    for (int run = 0; run < solver->fronts.count; run++)
        solver->fronts.due[run] = run;
    return for_due_runs(solver, solver->fronts.count, choose_front);
}

/* ---- Checkpoints and ranks ---- */

void save_fronts(checkpoint_writer *writer, const search_fronts *fronts)
{
    if (fronts->count > 0)
        save_front_archives(writer, fronts->archives, fronts->count);
}

throng_status load_fronts(const checkpoint_file *file, throng_solver *solver)
{
    if (solver->fronts.count > 0)
        TRY(load_front_archives(file, solver->fronts.archives, solver->fronts.count));
    return make_room_for_a_round(solver);
}

number_log history_of(const search_fronts *fronts, int run)
{
    if (fronts->count == 0)
        return (number_log){0};
    const number_log lent = fronts->presented[run].lent_history;
    return lent.numbers ? lent : fronts->archives[run].history;
}

void lend_history(search_fronts *fronts, int run, const double *numbers, size_t count)
{
    if (fronts->count > 0)
        fronts->presented[run].lent_history = (number_log){(double *)numbers, count, 0};
}
