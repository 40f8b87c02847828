#include "suite_task.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/progress.h"
#include "../base/text.h"
#include "../folders/manifest.h"
#include "contenders.h"

enum { MOST_BATCHED_SEARCHES = 512 }; /* each keeps its data in memory */

/* ---- Listing ---- */

static bool lacks_a_run(const suite_record *record, int search)
{
    for (int run = 0; run < record->plan->suite.runs; run++)
        if (!is_recorded(record, search, run))
            return true;
    return false;
}

static bool can_join(const suite_plan *plan, const suite_task *task, int search)
{
    const char *schedule = contender_option(search_at(plan, search).contender, "schedule");
    return task->first_search + task->search_count == search &&
           search % plan->suite.instances.count > 0 && task->search_count < MOST_BATCHED_SEARCHES &&
           !(schedule && strcasecmp(schedule, "split") == 0);
}

suite_task *list_tasks(const suite_record *record, int *count)
{
    const suite_plan *plan = record->plan;
    const int runs = plan->suite.runs;
    suite_task *tasks = allocate((size_t)record->total, sizeof *tasks);
    *count = 0;
    for (int search = 0; !record->was_complete && search < plan->search_count; search++) {
        if (!is_on_gpu(plan)) {
            for (int run = 0; run < runs; run++)
                if (!is_recorded(record, search, run))
                    tasks[(*count)++] = (suite_task){search, 1, run, 1, 1};
        } else if (lacks_a_run(record, search)) {
            if (*count > 0 && can_join(plan, &tasks[*count - 1], search))
                tasks[*count - 1].search_count++;
            else
                tasks[(*count)++] = (suite_task){search, 1, 0, runs, 1};
        }
    }
    for (int i = 0; *count < plan->threads && i < *count; i++)
        tasks[i].threads = plan->threads / *count;
    return tasks;
}

/* On the CPU the tasks of one contender on one problem share their code, whatever the instance. */
suite_task *tasks_to_check(const suite_plan *plan, const suite_task *tasks, int *count)
{
    const int instances = plan->suite.instances.count;
    suite_task *distinct = allocate((size_t)*count, sizeof *distinct);
    int distinct_count = 0;
    for (int i = 0; i < *count; i++)
        if (i == 0 || tasks[i].first_search / instances != tasks[i - 1].first_search / instances)
            distinct[distinct_count++] = tasks[i];
    *count = distinct_count;
    return distinct;
}

/* ---- Opening ---- */

static double optimum_of(const planned_search *search, const throng_problem *problem)
{
    return search->problem->path ? search->problem->best_known : throng_problem_optimum(problem);
}

static throng_status open_problem(const suite_plan *plan, const planned_search *search,
                                  throng_problem **problem)
{
    const throng_status status =
        open_instance(plan->context, search->problem, search->instance, problem);
    if (status != THRONG_OK)
        return status;
    /* Those above the targets show how a run descends within its first generations. */
    enum { ABOVE = 10 * TARGETS_PER_DECADE };
    double milestones[ABOVE + MAX_TARGETS + 1] = {DBL_MAX};
    int count = 1;
    for (int i = -ABOVE; i < plan->target_count; i++) {
        const double error =
            i < 0 ? *plan->targets * pow(10, (double)-i / TARGETS_PER_DECADE) : plan->targets[i];
        milestones[count++] =
            fmin(target_value(optimum_of(search, *problem), plan->suite.is_folder, error), DBL_MAX);
    }
    return throng_problem_set_milestones(*problem, milestones, count);
}

static throng_status set_options(const suite_plan *plan, const suite_task *task,
                                 throng_solver *solver)
{
    const planned_search search = search_at(plan, task->first_search);
    const bool is_file = plan->suite.is_folder;
    const double budget = budget_by_dim(plan, &search);
    const double last = plan->targets[plan->target_count - 1];
    const throng_spelling target =
        throng_spell(is_file ? target_value(search.problem->best_known, true, last) : last);
    const throng_spelling numbers[] = {throng_spell(task->run_count),
                                       throng_spell((double)search.first_run + task->first_run),
                                       throng_spell(task->threads), throng_spell(budget)};
    const char *const options[][2] = {
        {"runs", numbers[0].text},
        {"first_run", numbers[1].text},
        {"threads", numbers[2].text},
        {"evals", budget > 0 ? numbers[3].text : NULL},
        {is_file ? "target" : "target_error", plan->ends_at_target ? target.text : NULL},
        {"backend", plan->backend},
        {"device", plan->device},
        {"trace", "on"}};
    throng_status status = THRONG_OK;
    for (int i = 0; i < COUNT_OF(options) && status == THRONG_OK; i++)
        if (options[i][1])
            status = throng_solver_set(solver, options[i][0], options[i][1]);
    return status;
}

throng_status open_task(const suite_plan *plan, const suite_task *task, task_solver *opened)
{
    *opened = (task_solver){.problems = allocate((size_t)task->search_count, sizeof(void *)),
                            .problem_count = task->search_count};
    throng_status status = THRONG_OK;
    for (int i = 0; i < task->search_count && status == THRONG_OK; i++) {
        const planned_search search = search_at(plan, task->first_search + i);
        status = open_problem(plan, &search, &opened->problems[i]);
        if (status == THRONG_OK)
            status = i == 0
                         ? create_contender(opened->problems[i], search.contender, &opened->solver)
                         : throng_solver_add_problem(opened->solver, opened->problems[i],
                                                     search.first_run + task->first_run);
    }
    return status == THRONG_OK ? set_options(plan, task, opened->solver) : status;
}

void close_task(task_solver *opened)
{
    throng_solver_free(opened->solver);
    for (int i = 0; i < opened->problem_count; i++)
        throng_problem_free(opened->problems[i]);
    free(opened->problems);
}

/* ---- Working ---- */

/* Other failures may come and go, or be one file's, and so are left for the run to meet. */
throng_status check_task(const suite_plan *plan, const suite_task *task)
{
    if (search_at(plan, task->first_search).problem->dim == 0)
        return THRONG_OK;
    task_solver opened;
    throng_status status = open_task(plan, task, &opened);
    if (status == THRONG_OK)
        status = throng_solver_check(opened.solver);
    close_task(&opened);
    return status == THRONG_ERROR_INPUT || status == THRONG_ERROR_COMPILE ? status : THRONG_OK;
}

throng_status run_task(const task_solver *opened)
{
    const throng_status status = throng_solver_run(opened->solver);
    if (status != THRONG_OK && status != THRONG_ERROR_NO_VALID_POINT &&
        status != THRONG_ERROR_INFEASIBLE)
        return status;
    return throng_solver_result(opened->solver) ? THRONG_OK : THRONG_ERROR_DEVICE;
}

/* ---- Recording ---- */

/* Such that `throng solve` repeats the whole search, however it was divided or batched here. */
static json_t *settings_json(const suite_plan *plan, const planned_search *search,
                             const throng_problem *problem, throng_solver *solver,
                             const throng_result *result)
{
    json_t *settings = json_pack("{ssso}", "kind", throng_problem_kind(problem), "optimum",
                                 number_json(optimum_of(search, problem)));
    put_settings(settings, plan->context, solver, result);
    json_t *options = json_object_get(settings, "options");
    put(options, "runs", json_string(throng_spell(plan->suite.runs).text));
    put(options, "first_run", json_string(throng_spell((double)search->first_run).text));
    return settings;
}

static saved_run copy_with_solution(int search, const throng_result *result, int dim)
{
    saved_run run = copy_run(search, result);
    run.solution_length = result->best_point ? dim : 0;
    run.solution = allocate((size_t)run.solution_length, sizeof *run.solution);
    for (int d = 0; d < run.solution_length; d++)
        run.solution[d] = result->best_point[d];
    return run;
}

exit_status hand_over_runs(const suite_plan *plan, const suite_task *task,
                           const task_solver *opened, run_taker *take, void *subject)
{
    if (!opened->solver || !throng_solver_done(opened->solver) ||
        !throng_solver_result(opened->solver))
        return DONE;
    for (int i = 0; i < task->search_count * task->run_count; i++) {
        const throng_problem *problem = opened->problems[i / task->run_count];
        const int index = task->first_search + i / task->run_count;
        const throng_result *result = throng_solver_run_result(opened->solver, i);
        if (result->stop == THRONG_STOP_REQUESTED || result->stop == THRONG_STOP_FAILED)
            continue;
        const planned_search search = search_at(plan, index);
        TRY(take(subject, copy_with_solution(index, result, throng_problem_dim(problem)),
                 settings_json(plan, &search, problem, opened->solver, result)));
    }
    return DONE;
}

void complain_of_task(const suite_plan *plan, const suite_task *task, const char *message)
{
    const planned_search search = search_at(plan, task->first_search);
    char *name = instance_name(search.problem, task->search_count == 1 ? search.instance : 0);
    if (can_show_progress())
        draw_progress_line("");
    complain("%s on %s: %s", label_of(&search), name, message);
    free(name);
}

void fail_task(suite_record *record, const suite_task *task, const char *message)
{
    if (!has_failed(record, task->first_search))
        complain_of_task(record->plan, task, message);
    for (int i = 0; i < task->search_count; i++)
        record_failure(record, task->first_search + i, message);
}
