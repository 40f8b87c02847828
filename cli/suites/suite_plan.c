#include "suite_plan.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/files.h"
#include "../base/ranks.h"
#include "../base/text.h"
#include "../folders/result_format.h"

enum { USUAL_EVALS_PER_DIM = 10000, USUAL_EVALS_OF_A_FRONT = 25000, MAX_THREADS = 1024 };

/* Starting a GPU and compiling for it take as long as several cores need for this many coordinates,
 * and it takes this many runs to keep it busy. */
static const double work_that_repays_a_gpu = 2e9;
enum { RUNS_THAT_FILL_A_GPU = 256 };

planned_search search_at(const suite_plan *plan, int index)
{
    const problem_suite *suite = &plan->suite;
    const int algorithms = (int)json_array_size(plan->algorithms);
    const int instance = suite->instances.values[index % suite->instances.count];
    index /= suite->instances.count;
    return (planned_search){.problem = &suite->problems[index / algorithms],
                            .algorithm =
                                json_array_get(plan->algorithms, (size_t)(index % algorithms)),
                            .instance = instance,
                            .first_run = instance ? (int64_t)(instance - 1) * suite->runs : 0};
}

bool is_on_gpu(const suite_plan *plan)
{
    return strcasecmp(plan->backend, "cuda") == 0;
}

bool has_time_limit(const suite_plan *plan)
{
    for (size_t i = 0; i < json_array_size(plan->algorithms); i++)
        if (algorithm_option(json_array_get(plan->algorithms, i), "time"))
            return true;
    return false;
}

/* Searches that shared a card would each get an unknown part of their time. */
int searches_at_once(const suite_plan *plan)
{
    return is_on_gpu(plan) && has_time_limit(plan) ? 1 : plan->threads;
}

double planned_budget(const suite_plan *plan, const planned_search *search)
{
    if (algorithm_option(search->algorithm, "evals"))
        return 0;
    const bool has_default = !plan->suite.is_folder && !algorithm_option(search->algorithm, "time");
    if (has_default && !plan->evals_per_dim && plan->suite.has_fronts)
        return USUAL_EVALS_OF_A_FRONT;
    const int per_dim = plan->evals_per_dim ? plan->evals_per_dim
                        : has_default       ? USUAL_EVALS_PER_DIM
                                            : 0;
    return (double)per_dim * search->problem->dim;
}

/* ---- Planning ---- */

static bool has_relative_targets(const problem_suite *suite)
{
    return suite->is_folder || suite->has_fronts;
}

static exit_status plan_targets(const arguments *args, suite_plan *plan)
{
    const problem_suite *suite = &plan->suite;
    const char *text = given(args, FLAG_TARGET);
    if (text && suite->has_fronts)
        return refuse("--target is for one objective: a search for a front ends by evals or time");
    /* 100 points seldom come nearer than 1% to the hypervolume of a whole front. */
    double last = suite->has_fronts ? 0.01 : suite->is_folder ? 0 : 1e-8;
    plan->ends_at_target = !suite->has_fronts && (!text || strcasecmp(text, "none") != 0);
    if (text && plan->ends_at_target &&
        !(throng_parse_number(text, &last) && last >= 0 && isfinite(last)))
        return refuse("a suite's --target is an error, of 0 or more, or 'none'; not '%s'", text);
    plan->target_count = throng_suite_targets(has_relative_targets(suite), last, plan->targets);
    if (suite->has_fronts) /* any front at all reaches the first */
        memmove(plan->targets, plan->targets + 1, (size_t)--plan->target_count * sizeof(double));
    return DONE;
}

/* From sizes alone, so that the same command makes the same choice. */
static bool repays_a_gpu(const suite_plan *plan)
{
    double work = 0;
    for (int i = 0; i < plan->search_count; i++) {
        const planned_search search = search_at(plan, i);
        if (algorithm_option(search.algorithm, "simd") ||
            is_host_method(plan->context, search.algorithm))
            return false;
        const char *evals = algorithm_option(search.algorithm, "evals");
        work += (evals ? strtod(evals, NULL) : planned_budget(plan, &search)) * search.problem->dim;
    }
    return work * plan->suite.runs >= work_that_repays_a_gpu && !has_time_limit(plan) &&
           plan->search_count * plan->suite.runs >= RUNS_THAT_FILL_A_GPU;
}

static exit_status plan_hardware(const arguments *args, suite_plan *plan)
{
    cpu_set_t usable;
    plan->threads = sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : 1;
    if (job_ranks())
        plan->threads = job_ranks()->threads;
    TRY(given_count(args, FLAG_THREADS, 1, &plan->threads));
    if (plan->threads > MAX_THREADS)
        return refuse("--threads must be at most %d", MAX_THREADS);
    int device = 0;
    TRY(given_count(args, FLAG_DEVICE, 0, &device));
    plan->device = given(args, FLAG_DEVICE);
    plan->backend = given(args, FLAG_BACKEND);
    char description[512];
    if (!plan->backend || strcasecmp(plan->backend, "auto") == 0) {
        const bool takes_gpu = repays_a_gpu(plan) &&
                               throng_context_describe(plan->context, "cuda", device, description,
                                                       sizeof description) == THRONG_OK;
        plan->backend = takes_gpu ? "cuda" : "cpu";
        return DONE;
    }
    if (plan->device && strcasecmp(plan->backend, "cpu") == 0)
        return refuse("device has no effect on the cpu back end");
    return from_library(throng_context_describe(plan->context, plan->backend, device, description,
                                                sizeof description));
}

static exit_status plan_algorithms(const arguments *args, suite_plan *plan)
{
    const problem_suite *suite = &plan->suite;
    const suite_problem *sample = suite->problems;
    while (sample->dim == 0 && sample + 1 < suite->problems + suite->problem_count)
        sample++;
    throng_problem *problem = NULL;
    exit_status status =
        from_library(open_instance(plan->context, sample, suite->instances.values[0], &problem));
    if (status == DONE)
        status = read_algorithms(args, problem, &plan->algorithms);
    throng_problem_free(problem);
    return status;
}

/* FNV-1a. */
static json_t *checksum_json(const throng_file *content)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < content->size; i++)
        hash = (hash ^ (unsigned char)content->bytes[i]) * 0x100000001b3;
    return json_sprintf("%016" PRIx64, hash);
}

static exit_status plan_plugins(const throng_list *paths, suite_plan *plan)
{
    plan->plugin_checksums = keep_json(json_array());
    for (int i = 0; i < paths->count; i++) {
        throng_file content;
        TRY(read_file(paths->items[i], &content));
        json_array_append_new(plan->plugin_checksums, checksum_json(&content));
    }
    return DONE;
}

exit_status plan_suite(throng_context *context, const arguments *args, suite_plan *plan)
{
    *plan = (suite_plan){.context = context};
    if (given(args, FLAG_EVALS) && given(args, FLAG_EVALS_PER_DIM))
        return refuse("a suite has one budget: either --evals or --evals-per-dim");
    TRY(given_count(args, FLAG_EVALS_PER_DIM, 1, &plan->evals_per_dim));
    TRY(load_suite(context, args, &plan->suite));
    TRY(plan_plugins(&args->values[FLAG_PLUGIN], plan));
    TRY(plan_targets(args, plan));
    TRY(plan_algorithms(args, plan));
    plan->is_resumed = given(args, FLAG_OUT) && exists_in(given(args, FLAG_OUT), JOURNAL_FILE);
    const double searches = (double)plan->suite.problem_count * plan->suite.instances.count *
                            (double)json_array_size(plan->algorithms);
    if (searches * plan->suite.runs > MAX_SUITE_RUNS)
        return refuse("a suite makes at most %d runs, not %.0f; divide it among several folders",
                      MAX_SUITE_RUNS, searches * plan->suite.runs);
    plan->search_count = (int)searches;
    return plan_hardware(args, plan);
}

/* ---- As JSON ---- */

static json_t *problems_json(const problem_suite *suite)
{
    json_t *problems = json_array();
    for (const suite_problem *at = suite->problems; at < suite->problems + suite->problem_count;
         at++) {
        json_t *problem = json_pack("{sosi}", "name", text_json(at->name), "dim", at->dim);
        if (at->path) {
            put(problem, "best_known", number_json(at->best_known));
            put(problem, "checksum", checksum_json(&at->content));
        }
        json_array_append_new(problems, problem);
    }
    return problems;
}

json_t *plan_json(const suite_plan *plan)
{
    const problem_suite *suite = &plan->suite;
    json_t *whole = json_object();
    put(whole, "problems", problems_json(suite));
    put(whole, "instances",
        integers_json(suite->instances.values,
                      *suite->instances.values ? suite->instances.count : 0));
    put(whole, "runs", json_integer(suite->runs));
    put(whole, "algorithms", json_incref(plan->algorithms));
    put(whole, "evals_per_dim",
        plan->evals_per_dim ? json_integer(plan->evals_per_dim) : json_null());
    put(whole, "targets", numbers_json(plan->targets, plan->target_count));
    put(whole, "relative_targets", json_boolean(has_relative_targets(suite)));
    put(whole, "ends_at_target", json_boolean(plan->ends_at_target));
    put(whole, "backend",
        text_json(is_on_gpu(plan)                         ? "cuda"
                  : strcasecmp(plan->backend, "cpu") == 0 ? "cpu"
                                                          : plan->backend));
    put(whole, "plugin_checksums", json_incref(plan->plugin_checksums));
    return whole;
}

json_t *planned_searches_json(const suite_plan *plan)
{
    json_t *entries = json_array();
    for (int i = 0; i < plan->search_count; i++) {
        const planned_search search = search_at(plan, i);
        const char *name = instance_name(search.problem, search.instance);
        json_t *entry =
            json_pack("{so so si sb sn sO sO s{}}", "problem", text_json(name), "group",
                      text_json(search.problem->name), "dim", search.problem->dim, "maximize",
                      false, "optimum", "label", json_object_get(search.algorithm, "label"),
                      "algorithm", json_object_get(search.algorithm, "algorithm"), "options");
        if (search.problem->content.bytes)
            put(entry, "instance",
                text_json(format_text(INSTANCES_FOLDER "/%s", basename(search.problem->path))));
        json_array_append_new(entries, entry);
    }
    return entries;
}

/* A file that could not be read has no results, so it may have been mended since. */
static bool same_problems(const json_t *stored, const json_t *wanted)
{
    bool same = json_array_size(stored) == json_array_size(wanted);
    for (size_t i = 0; same && i < json_array_size(stored); i++) {
        const json_t *before = json_array_get(stored, i);
        const json_t *now = json_array_get(wanted, i);
        same = json_integer_value(json_object_get(before, "dim")) == 0
                   ? json_equal(json_object_get(before, "name"), json_object_get(now, "name"))
                   : json_equal(before, now);
    }
    return same;
}

const char *difference_of_plans(const json_t *stored, const json_t *wanted)
{
    if (!stored)
        return "not a suite";
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)wanted, key, value) {
        const json_t *before = json_object_get(stored, key);
        if (!(strcmp(key, "problems") == 0 ? same_problems(before, value)
                                           : json_equal(before, value)))
            return strcmp(key, "algorithms") == 0 ? "algorithms or their options" : key;
    }
    return NULL;
}
