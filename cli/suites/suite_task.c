#include "suite_task.h"

#include <float.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "../base/solver.h"
#include "../base/text.h"
#include "../folders/manifest.h"
#include "../problems/objectives.h"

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
    const json_t *algorithm = search_at(plan, search).algorithm;
    const char *schedule = algorithm_option(algorithm, "schedule");
    return task->first_search + task->search_count == search &&
           search % plan->suite.instances.count > 0 && task->search_count < MOST_BATCHED_SEARCHES &&
           !(schedule && strcasecmp(schedule, "split") == 0) &&
           !is_host_method(plan->context, algorithm);
}

/* On the CPU the tasks of one algorithm on one problem share their code, whatever the instance. A
 * file that cannot be read is left for its runs to report. */
static void keep_distinct(const suite_plan *plan, suite_task *tasks, int *count)
{
    const int instances = plan->suite.instances.count;
    int kept = 0;
    for (int i = 0; i < *count; i++)
        if (search_at(plan, tasks[i].first_search).problem->dim > 0 &&
            (kept == 0 ||
             tasks[i].first_search / instances != tasks[kept - 1].first_search / instances))
            tasks[kept++] = tasks[i];
    *count = kept;
}

suite_task *list_tasks(const suite_record *record, bool only_checks, int *count)
{
    const suite_plan *plan = record->plan;
    const int runs = plan->suite.runs;
    suite_task *tasks = allocate((size_t)record->total, sizeof *tasks);
    *count = 0;
    for (int search = 0; !record->was_complete && search < plan->search_count; search++) {
        if (!is_on_gpu(plan)) {
            for (int run = 0; run < runs; run++)
                if (!is_recorded(record, search, run))
                    tasks[(*count)++] = (suite_task){search, 1, run, 1, 1, only_checks};
        } else if (lacks_a_run(record, search)) {
            if (*count > 0 && can_join(plan, &tasks[*count - 1], search))
                tasks[*count - 1].search_count++;
            else
                tasks[(*count)++] = (suite_task){search, 1, 0, runs, 1, only_checks};
        }
    }
    for (int i = 0; *count < plan->threads && i < *count; i++)
        tasks[i].threads = plan->threads / *count;
    if (only_checks)
        keep_distinct(plan, tasks, count);
    return tasks;
}

/* ---- Opening ---- */

/* As much as target_value needs. */
static saved_search goal_of(const planned_search *search, const throng_problem *problem)
{
    const bool is_file = search->problem->path != NULL;
    return (saved_search){.optimum = is_file ? search->problem->best_known
                                             : throng_problem_optimum(problem),
                          .is_relative = is_file,
                          .maximize = has_front(problem) || throng_problem_maximizes(problem)};
}

static throng_status open_problem(const suite_plan *plan, const planned_search *search,
                                  throng_problem **problem)
{
    const throng_status status =
        open_instance(plan->context, search->problem, search->instance, problem);
    if (status != THRONG_OK || has_front(*problem))
        return status;
    /* Those above the targets show how a run descends within its first generations. */
    enum { DECADE = THRONG_TARGETS_PER_DECADE, ABOVE = 10 * DECADE };
    const saved_search goal = goal_of(search, *problem);
    double milestones[ABOVE + THRONG_MAX_TARGETS + 1] = {goal.maximize ? -DBL_MAX : DBL_MAX};
    int count = 1;
    for (int i = -ABOVE; i < plan->target_count; i++) {
        const double error =
            i < 0 ? *plan->targets * pow(10, (double)-i / DECADE) : plan->targets[i];
        milestones[count++] = fmax(fmin(target_value(&goal, error), DBL_MAX), -DBL_MAX);
    }
    return throng_problem_set_milestones(*problem, milestones, count);
}

static throng_status set_task_options(const suite_plan *plan, const suite_task *task,
                                      const throng_problem *problem, throng_solver *solver)
{
    const planned_search search = search_at(plan, task->first_search);
    const bool is_file = plan->suite.is_folder;
    const double budget = planned_budget(plan, &search);
    const double last = plan->targets[plan->target_count - 1];
    const saved_search goal = goal_of(&search, problem);
    const throng_spelling target = throng_spell(is_file ? target_value(&goal, last) : last);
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

/* An earlier release may have begun the suite with options that do nothing, and are now refused. */
static void drop_idle_options(throng_context *context, throng_solver *solver)
{
    const throng_entry *method =
        find_entry(context, THRONG_ALGORITHMS, throng_solver_get(solver, "algorithm"));
    for (int i = 0; i < method->option_count && throng_solver_check(solver) == THRONG_ERROR_INPUT;
         i++)
        if (throng_after_name(throng_last_error(), method->options[i].name))
            throng_solver_set(solver, method->options[i].name, method->options[i].default_value);
}

/* With a problem for each search. */
static throng_status open_task(const suite_plan *plan, const suite_task *task,
                               throng_problem **problems, throng_solver **solver)
{
    throng_status status = THRONG_OK;
    for (int i = 0; i < task->search_count && status == THRONG_OK; i++) {
        const planned_search search = search_at(plan, task->first_search + i);
        status = open_problem(plan, &search, &problems[i]);
        if (status == THRONG_OK)
            status = i == 0 ? create_solver(problems[i], search.algorithm, solver)
                            : throng_solver_add_problem(*solver, problems[i],
                                                        search.first_run + task->first_run);
    }
    if (status == THRONG_OK)
        status = set_task_options(plan, task, *problems, *solver);
    if (status == THRONG_OK && plan->is_resumed)
        drop_idle_options(plan->context, *solver);
    return status;
}

/* ---- Working ---- */

/* Such that `throng solve` repeats the whole search, however it was divided or batched here. */
static json_t *settings_json(const suite_plan *plan, const planned_search *search,
                             const throng_problem *problem, throng_solver *solver,
                             const throng_result *result)
{
    const saved_search goal = goal_of(search, problem);
    json_t *settings = json_pack("{ss so sb}", "kind", throng_problem_kind(problem), "optimum",
                                 number_json(goal.optimum), "maximize", goal.maximize);
    put(settings, "space",
        json_string(throng_problem_space(problem) == THRONG_BOX ? "real" : "permutation"));
    if (has_front(problem))
        put(settings, "objectives", objectives_json(problem));
    put_settings(settings, plan->context, solver, result);
    json_t *options = json_object_get(settings, "options");
    put(options, "runs", json_string(throng_spell(plan->suite.runs).text));
    put(options, "first_run", json_string(throng_spell((double)search->first_run).text));
    return settings;
}

static json_t *finished_runs(const suite_plan *plan, const suite_task *task,
                             throng_problem *const *problems, throng_solver *solver)
{
    json_t *lines = json_array();
    if (!solver || !throng_solver_done(solver) || !throng_solver_result(solver))
        return lines;
    for (int i = 0; i < task->search_count * task->run_count; i++) {
        const throng_problem *problem = problems[i / task->run_count];
        const int index = task->first_search + i / task->run_count;
        const planned_search search = search_at(plan, index);
        const throng_result *result = throng_solver_run_result(solver, i);
        if (result->stop != THRONG_STOP_REQUESTED && result->stop != THRONG_STOP_FAILED)
            json_array_append_new(lines,
                                  run_line(index, result, throng_problem_dim(problem),
                                           settings_json(plan, &search, problem, solver, result)));
    }
    return lines;
}

static throng_status run_task(throng_solver *solver, solver_watcher *watch, void *subject)
{
    watch(subject, solver);
    const throng_status status = throng_solver_run(solver);
    watch(subject, NULL);
    if (status != THRONG_OK && status != THRONG_ERROR_NO_VALID_POINT &&
        status != THRONG_ERROR_INFEASIBLE)
        return status;
    return throng_solver_result(solver) ? THRONG_OK : THRONG_ERROR_DEVICE;
}

json_t *do_task(const suite_plan *plan, const suite_task *task, solver_watcher *watch,
                void *subject)
{
    throng_problem *problems[MOST_BATCHED_SEARCHES] = {0};
    throng_solver *solver = NULL;
    throng_status status = open_task(plan, task, problems, &solver);
    if (status == THRONG_OK)
        status = task->only_checks ? throng_solver_check(solver) : run_task(solver, watch, subject);
    if (task->only_checks && status != THRONG_ERROR_INPUT && status != THRONG_ERROR_COMPILE)
        status = THRONG_OK; /* such a failure may come and go, and so is left for the run to meet */
    json_t *answer = json_pack("{si so}", "status", status, "message",
                               text_json(status == THRONG_OK ? NULL : throng_last_error()));
    put(answer, "runs", finished_runs(plan, task, problems, solver));
    throng_solver_free(solver);
    for (int i = 0; i < task->search_count; i++)
        throng_problem_free(problems[i]);
    return answer;
}
