#include "suite.h"

#include <math.h>

#include "../base/selection.h"
#include "../base/solver.h"
#include "../base/text.h"
#include "../problems/objectives.h"

enum { MAX_INSTANCE = 100000, RUNS_ON_A_FUNCTION = 15, RUNS_ON_A_FILE = 5 };

const char *instance_name(const suite_problem *problem, int instance)
{
    return instance ? format_text("%s:i%d", problem->name, instance) : problem->name;
}

throng_status open_instance(throng_context *context, const suite_problem *problem, int instance,
                            throng_problem **handle)
{
    if (problem->path)
        return throng_problem_load(context, problem->path, handle);
    return throng_problem_create_named(context, instance_name(problem, instance), problem->dim,
                                       handle);
}

void add_problem(suite_problem problem, problem_suite *suite)
{
    suite->problems = grow(suite->problems, suite->problem_count, sizeof problem);
    suite->problems[suite->problem_count++] = problem;
}

/* A problem of one fixed dimension comes once, whatever --dim says. */
static exit_status load_named(throng_context *context, const arguments *args,
                              const throng_list *names, problem_suite *suite)
{
    bool *chosen = NULL;
    count_list dims;
    TRY(select_problems(args, names, &chosen));
    TRY(select_dims(args, &dims));
    for (int d = 0; d == 0 || d < dims.count; d++)
        for (int i = 0; i < names->count; i++) {
            if (!chosen[i])
                continue;
            int is_fixed = 0;
            const int usual = d == 0 ? throng_suite_dim(context, names->items[i], &is_fixed) : 0;
            if (d == 0 && usual == 0)
                return refuse("%s", throng_last_error());
            const int dim = is_fixed || dims.count == 0 ? usual : dims.values[d];
            add_problem((suite_problem){.name = names->items[i], .dim = dim}, suite);
            chosen[i] = !is_fixed;
        }
    throng_problem *first = NULL;
    TRY(from_library(open_instance(context, suite->problems, suite->instances.values[0], &first)));
    suite->has_fronts = has_front(first);
    throng_problem_free(first);
    return DONE;
}

/* Errors are measured from the optimum, which a built-in suite's problems all have. */
static exit_status check_listed(throng_context *context, const suite_problem *problem,
                                const problem_suite *suite)
{
    for (const suite_problem *earlier = suite->problems; earlier < problem; earlier++)
        if (earlier->dim == problem->dim && throng_same_name(earlier->name, problem->name))
            return refuse("the suite has %s twice", problem->name);
    throng_problem *handle = NULL;
    TRY(from_library(open_instance(context, problem, 0, &handle)));
    const double optimum = throng_problem_optimum(handle);
    const bool is_like_first = has_front(handle) == suite->has_fronts;
    throng_problem_free(handle);
    if (!is_like_first)
        return refuse("%s and %s cannot share a suite: only one has several objectives",
                      suite->problems->name, problem->name);
    return isnan(optimum) ? refuse("%s has no known optimum to measure errors from", problem->name)
                          : DONE;
}

static exit_status load_list(throng_context *context, const arguments *args, problem_suite *suite)
{
    throng_list names;
    TRY(from_library(throng_split_list(suite->name, &names)));
    keep(names.items);
    if (!find_entry(context, THRONG_PROBLEMS, names.items[0]))
        return refuse("'%s' is neither a folder nor a suite or a problem; see 'throng list'",
                      suite->name);
    TRY(load_named(context, args, &names, suite));
    for (int i = 0; i < suite->problem_count; i++)
        TRY(check_listed(context, &suite->problems[i], suite));
    return DONE;
}

static exit_status choose_instances(const arguments *args, int usual, problem_suite *suite)
{
    count_list *instances = &suite->instances;
    if (given(args, FLAG_INSTANCES))
        return usual ? given_counts(args, FLAG_INSTANCES, MAX_INSTANCE, instances)
                     : refuse("%s has no instances: --runs repeats each problem", suite->name);
    *instances = (count_list){allocate((size_t)usual, sizeof(int)), usual ? usual : 1};
    for (int i = 0; i < usual; i++)
        instances->values[i] = i + 1;
    return DONE;
}

exit_status load_suite(throng_context *context, const arguments *args, problem_suite *suite)
{
    *suite = (problem_suite){.name = args->operands.items[0]};
    const throng_suite *builtin = NULL;
    for (int i = 0; (builtin = throng_suite_at(i)); i++)
        if (throng_same_name(builtin->name, suite->name))
            break;
    suite->is_folder = !builtin && is_folder(suite->name);
    suite->runs = builtin ? builtin->runs : suite->is_folder ? RUNS_ON_A_FILE : RUNS_ON_A_FUNCTION;
    TRY(given_count(args, FLAG_RUNS, 1, &suite->runs));
    TRY(choose_instances(args, builtin ? builtin->instances : 0, suite));
    if (!builtin)
        return (suite->is_folder ? load_suite_folder : load_list)(context, args, suite);
    throng_list names = {(const char **)builtin->problems, 0};
    while (names.items[names.count])
        names.count++;
    return load_named(context, args, &names, suite);
}
