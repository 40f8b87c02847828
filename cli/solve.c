#include <limits.h>
#include <string.h>
#include <strings.h>

#include "base/ranks.h"
#include "help.h"
#include "problems/objectives.h"
#include "searches/search.h"

static exit_status set_starts(throng_solver *solver, const problem_input *problem)
{
    const size_t count = (size_t)problem->starts.rows * (size_t)problem->dim;
    double *points = allocate(count, sizeof *points);
    for (size_t i = 0; i < count; i++)
        points[i] = problem->starts.values[i] - shown_coordinate(problem, 0);
    return from_library(throng_solver_set_starts(solver, points, problem->starts.rows));
}

static exit_status solve(const arguments *args, throng_solver *solver, const problem_input *problem)
{
    if (!problem->is_permutation && !throng_problem_lower(problem->handle))
        return refuse("%s needs bounds: give --lower and --upper, or a --start", problem->name);
    if (given(args, FLAG_OUTPUT) && !has_front(problem->handle))
        return refuse(
            "--output writes the front of several objectives; --out DIR saves any result");
    if (problem->point.count)
        TRY(from_library(throng_solver_set_start(solver, problem->point.values)));
    if (problem->starts.rows)
        TRY(set_starts(solver, problem));
    if (given(args, FLAG_MODES))
        TRY(from_library(throng_solver_modes(solver, NULL, &(const throng_modes *){NULL})));
    if (given(args, FLAG_CHECK)) {
        TRY(from_library(throng_solver_check(solver)));
        printf(given(args, FLAG_COMMAND) ? "the settings are valid; 'throng eval' would try %s\n"
                                         : "%s compiles, and the settings are valid\n",
               problem->name);
        if (throng_solver_source_report(solver))
            puts(throng_solver_source_report(solver));
        return DONE;
    }
    ended_search ended = {.problem = problem, .solver = solver};
    return search_and_report(args, &ended);
}

static exit_status run(throng_context *context, const arguments *args)
{
    if (given(args, FLAG_CHECK) &&
        (given(args, FLAG_OUT) || given(args, FLAG_OUTPUT) || given(args, FLAG_JSON)))
        return refuse(
            "--check does not search, so there is no result for --out, --output or --json");
    if (given(args, FLAG_OUTPUT) && !is_follower())
        TRY(check_rows_output(args));
    return with_solver(context, args, solve);
}

static bool has_flag(const throng_option *option)
{
    for (int id = 0; id < FLAG_COUNT; id++)
        if (flags[id].option && strcmp(flags[id].option, option->name) == 0)
            return true;
    return strcmp(option->name, "trace") == 0; /* --out */
}

static void print_options(throng_context *context, const arguments *args)
{
    puts("\nAlgorithms, and their options for --set:");
    const char *chosen = given(args, FLAG_ALGORITHM);
    const throng_entry *algorithm = NULL;
    for (int i = 0; (algorithm = throng_context_entry(context, THRONG_ALGORITHMS, i)); i++)
        if (chosen ? strcasecmp(chosen, algorithm->name) == 0
                   : strcmp(algorithm->kind, "points") != 0)
            print_algorithm(algorithm);

    puts("\nOptions of every algorithm for --set:");
    const throng_option *option = NULL;
    for (int i = 0; (option = throng_solver_option(i)); i++)
        if (!has_flag(option))
            print_option(2, option);
}

const subcommand solve_subcommand = {
    .name = "solve",
    .operands = "PROBLEM",
    .max_operands = INT_MAX,
    .summary = "search for the best point of a problem, or its front",
    .description =
        "Searches for the point, the permutation or the tour where PROBLEM is least.\n"
        "PROBLEM is a name from 'throng list problems', a QAPLIB file (.dat or .qap), a\n"
        "table of flows with --distances, a TSPLIB file (.tsp or .atsp), a table of\n"
        "cities, a file of time windows, or a .c file that defines one of\n\n"
        "    double objective(const double *x, int n)\n"
        "    double objective(const int *p, int n)      with --permutation; p[i] from 0\n\n"
        "With --inequalities or --equalities, the first takes a third parameter for them:\n"
        "double *constraints. It may have a gradient beside it, which returns the value:\n\n"
        "    double objective_gradient(const double *x, int n, double *gradient)\n\n"
        "With several --objectives, the result is a front: the best compromises between\n"
        "them. A .c file then writes their values, and takes any constraints last:\n\n"
        "    void objectives(const double *x, int n, double *values)\n\n"
        "A .c file may come with more of them, and on the CPU with .o, .a and .so files,\n"
        "any of which may define the objective.\n\n"
        "--expr or --command stands in place of PROBLEM.\n\n"
        "Counts may be written 1e6. Ctrl-C ends the search and prints the best point so\n"
        "far; a second one quits at once.",
    .groups =
        {{"Problem", {FLAG_EXPR, FLAG_MAXIMIZE, FLAG_DATA, FLAG_SCRATCH, FLAG_ATOMS}},
         {"Several objectives", {FLAG_OBJECTIVES, FLAG_FRONT_SIZE, FLAG_IDEAL, FLAG_NADIR}},
         {"C projects", {FLAG_INCLUDE_FOLDER, FLAG_DEFINE, FLAG_LIBRARY_FOLDER, FLAG_LIBRARY}},
         {"Variables", {FLAG_DIM, FLAG_LOWER, FLAG_UPPER, FLAG_VARIABLE, FLAG_INTEGER, FLAG_LOG}},
         {"Constraints", {FLAG_CONSTRAINT, FLAG_INEQUALITIES, FLAG_EQUALITIES}},
         {"External programs", {FLAG_COMMAND, FLAG_WORKERS, FLAG_RETRIES}},
         {"Permutations", {FLAG_PERMUTATION, FLAG_DISTANCES, FLAG_PIN}},
         {"Tours", {FLAG_COLUMNS, FLAG_METRIC, FLAG_OPEN, FLAG_FROM, FLAG_TO}},
         {"Tours with deadlines",
          {FLAG_DEADLINES, FLAG_DUE, FLAG_PROBABILITY, FLAG_PENALTY, FLAG_SCENARIOS, FLAG_WINDOW}},
         {"Search",
          {FLAG_ALGORITHM, FLAG_POPULATION, FLAG_SET, FLAG_START, FLAG_SOLUTION, FLAG_STARTS,
           FLAG_SEED, FLAG_RUNS, FLAG_FIRST_RUN, FLAG_PLUGIN}},
         {"Stopping, at the first limit reached",
          {FLAG_EVALS, FLAG_TIME, FLAG_TARGET, FLAG_STAGNATION, FLAG_TIMEOUT}},
         {"Hardware", {FLAG_BACKEND, FLAG_PRECISION, FLAG_THREADS, FLAG_DEVICE}},
         {"Under throng-mpi", {FLAG_SPREAD, FLAG_MIGRATION}},
         {"Output", {FLAG_JSON, FLAG_MODES, FLAG_OUT, FLAG_OUTPUT, FLAG_CHECKPOINT, FLAG_CHECK}}},
    .wordings = {[FLAG_OUTPUT] = {"FILE", "write just the front, as CSV, which --starts can read"}},
    .print_more_help = print_options,
    .examples = "  throng solve rastrigin:shifted --dim 10 --runs 25\n"
                "  throng solve ackley --algorithm pso --set topology=ring\n"
                "  throng solve my.c --lower 0,-1 --upper 10,1 --evals 1e6 --json\n"
                "  throng solve my.c --dim 30 --lower -5 --upper 5 --time 10 --out first\n"
                "  throng solve model.c loads.c -Iinclude -DN=8 --dim 8 --lower 0 --upper 1\n"
                "  throng solve --expr 'x1*x2' --constraint 'x1+x2 = 1' --lower -5 --upper 5\n"
                "  throng solve --command ./sim --variable n=1:9:integer --variable k=1e-6:1:log\n"
                "  throng solve my.c --objectives cost,life:max --lower 0,0 --upper 9 --out both\n"
                "  throng solve --expr 'x1^2' --expr '(x1-2)^2' --lower -5 --upper 5\n"
                "  throng solve lj:38 --time 5 --modes --out cluster\n"
                "  throng solve tai50a.dat --time 10 --out second\n"
                "  throng solve flows.csv --distances metres.csv --pin Dock=A1\n"
                "  throng solve pr1002.tsp --time 10 --out third\n"
                "  throng solve cities.csv --from Leeds --to York\n"
                "  throng solve customers.csv --deadlines proportional --penalty 5\n"
                "  throng solve keys.c --permutation --dim 30 --solution today.csv",
    .uses_ranks = true,
    .run = run,
};
