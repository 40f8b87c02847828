#include "suite.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/selection.h"
#include "../base/text.h"
#include "../problems/problem.h"
#include "suite_folder.h"

enum { MAX_INSTANCE = 100000, RUNS_ON_A_FUNCTION = 15, RUNS_ON_A_FILE = 5 };

#define CLASSIC                                                                                    \
    "sphere schwefel-2.22 schwefel-1.2 schwefel-2.21 rosenbrock step quartic schwefel-2.26 "       \
    "rastrigin ackley griewank penalized-1 penalized-2 foxholes kowalik six-hump-camel branin "    \
    "goldstein-price hartmann-3 hartmann-6 shekel-5 shekel-7 shekel-10"

static const builtin_suite builtin_suites[] = {
    {"bbob", "the 24 noiseless functions of COCO, with its instances",
     "bbob:f1 bbob:f2 bbob:f3 bbob:f4 bbob:f5 bbob:f6 bbob:f7 bbob:f8 bbob:f9 bbob:f10 bbob:f11 "
     "bbob:f12 bbob:f13 bbob:f14 bbob:f15 bbob:f16 bbob:f17 bbob:f18 bbob:f19 bbob:f20 bbob:f21 "
     "bbob:f22 bbob:f23 bbob:f24",
     "", 15},
    {"constrained", "seven problems of CEC 2006, and three of engineering design",
     "g01 g04 g06 g07 g08 g09 g11 welded-beam spring pressure-vessel", "", 0},
    {"lj", "Lennard-Jones clusters, from the easy to the hard",
     "lj:13 lj:19 lj:26 lj:38 lj:55 lj:75 lj:98 lj:147", "", 0},
    {"classic", "the 23 functions of Yao, Liu and Lin", CLASSIC, "", 0},
    {"classic:shifted", "the same, with the minimum away from the centre", CLASSIC, ":shifted", 0},
    {"classic:rotated", "the same, shifted and rotated", CLASSIC, ":rotated", 0},
};

const builtin_suite *builtin_suite_at(int index)
{
    return index < COUNT_OF(builtin_suites) ? &builtin_suites[index] : NULL;
}

char *instance_name(const suite_problem *problem, int instance)
{
    return instance ? format_text("%s:i%d", problem->name, instance)
                    : format_text("%s", problem->name);
}

throng_status open_instance(throng_context *context, const suite_problem *problem, int instance,
                            throng_problem **handle)
{
    if (problem->path)
        return throng_problem_load(context, problem->path, handle);
    char *name = instance_name(problem, instance);
    const throng_status status = throng_problem_create_named(context, name, problem->dim, handle);
    free(name);
    return status;
}

static int own_dim(throng_context *context, const char *name)
{
    throng_problem *problem = NULL;
    throng_problem_create_named(context, name, 0, &problem);
    const int dim = throng_problem_dim(problem);
    throng_problem_free(problem);
    return dim;
}

/* A problem of one fixed dimension comes once, whatever --dim says. */
static void add_problems(throng_context *context, const throng_list *names, const bool *chosen,
                         const count_list *dims, problem_suite *suite)
{
    for (int d = 0; d == 0 || d < dims->count; d++)
        for (int i = 0; i < names->count; i++) {
            const throng_entry *family = find_family(context, names->items[i]);
            const bool is_sized = family->variants && strcmp(family->variants, "N") == 0;
            const bool is_fixed = is_sized || family->min_dim == family->max_dim;
            if (!chosen[i] || (is_fixed && d > 0))
                continue;
            suite->problems =
                resize(suite->problems, suite->problem_count + 1, sizeof *suite->problems);
            suite->problems[suite->problem_count++] =
                (suite_problem){.name = format_text("%s", names->items[i]),
                                .dim = is_sized ? own_dim(context, names->items[i])
                                       : is_fixed || dims->count == 0 ? family->default_dim
                                                                      : dims->values[d]};
        }
}

static exit_status load_builtin(throng_context *context, const arguments *args,
                                const builtin_suite *builtin, problem_suite *suite)
{
    throng_list names = {allocate(strlen(builtin->problems), sizeof(char *)), 0};
    for (const char *at = builtin->problems; *at; at += strspn(at, " ")) {
        const int length = (int)strcspn(at, " ");
        names.items[names.count++] = format_text("%.*s%s", length, at, builtin->variant);
        at += length;
    }
    bool *chosen = allocate((size_t)names.count, sizeof *chosen);
    count_list dims = {0};
    exit_status status = select_problems(args, &names, chosen);
    if (status == DONE)
        status = select_dims(args, &dims);
    if (status == DONE)
        add_problems(context, &names, chosen, &dims, suite);
    for (int i = 0; i < names.count; i++)
        free((char *)names.items[i]);
    free(names.items);
    free(chosen);
    free(dims.values);
    return status;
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
    const builtin_suite *builtin = NULL;
    for (int i = 0; (builtin = builtin_suite_at(i)); i++)
        if (strcasecmp(builtin->name, suite->name) == 0)
            break;
    if (!builtin && !is_folder(suite->name))
        return refuse("'%s' is neither a folder nor a suite; see 'throng list suites'",
                      suite->name);
    suite->is_folder = !builtin;
    suite->runs = !builtin ? RUNS_ON_A_FILE : builtin->instances ? 1 : RUNS_ON_A_FUNCTION;
    TRY(given_count(args, FLAG_RUNS, 1, &suite->runs));
    TRY(choose_instances(args, builtin ? builtin->instances : 0, suite));
    return builtin ? load_builtin(context, args, builtin, suite)
                   : load_suite_folder(context, args, suite);
}

void free_suite(problem_suite *suite)
{
    for (int i = 0; i < suite->problem_count; i++)
        free_suite_problem(&suite->problems[i]);
    free(suite->problems);
    free(suite->instances.values);
}
