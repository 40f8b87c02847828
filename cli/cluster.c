#include <string.h>

#include "base/ranks.h"
#include "base/solver.h"
#include "folders/result_format.h"
#include "help.h"
#include "searches/search.h"

static exit_status run(throng_context *context, const arguments *args)
{
    mention_idle_ranks("a clustering");
    if (given(args, FLAG_OUTPUT))
        TRY(check_rows_output(args));
    const char *like = given(args, FLAG_LIKE);
    if (like && given(args, FLAG_OUTPUT) && exists_in(like, POINTS_FILE) &&
        are_same_file(path_in(like, POINTS_FILE), given(args, FLAG_OUTPUT)))
        return refuse("--output would replace the labelled points of %s; choose another file",
                      like);
    static const flag_id hardware[] = {FLAG_BACKEND, FLAG_THREADS, FLAG_DEVICE};
    for (int i = 0; i < COUNT_OF(hardware); i++) /* --set would reach the search alone */
        if (!given(args, hardware[i]) && option_is_given(args, flags[hardware[i]].option))
            return refuse("give --%s as a flag here, not with --set", flags[hardware[i]].name);

    problem_input problem;
    clustering rows;
    ended_search ended = {.problem = &problem, .clustering = &rows};
    TRY(read_clustering_input(context, args, &problem, &rows));
    exit_status status = configure_solver(problem.handle, args, &ended.solver);
    if (status == DONE)
        status = search_and_report(args, &ended);
    release_solver(ended.solver);
    return status;
}

static void print_algorithms(throng_context *context, const arguments *args)
{
    (void)args;
    puts("\nAlgorithms, and their options for --set:");
    const throng_entry *algorithm = NULL;
    for (int i = 0; (algorithm = throng_context_entry(context, THRONG_ALGORITHMS, i)); i++)
        if (strcmp(algorithm->kind, "points") == 0)
            print_algorithm(algorithm);
}

const subcommand cluster_subcommand = {
    .name = "cluster",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the clusters of a table of points, and their number",
    .description =
        "Finds clusters of any shape, and their number, among the rows of a CSV or TSV\n"
        "file. Without --columns, every column of numbers is a coordinate but those named\n"
        "id, label, class or cluster. Labels count from 1, the largest cluster first.\n"
        "--output writes the rows with their labels as a last column.\n\n"
        "Without --evals or --time, the search ends once generations bring no gain.",
    .groups = {{"Points", {FLAG_COLUMNS, FLAG_STANDARDIZE, FLAG_KEEP_UNITS, FLAG_METRIC}},
               {"Clusters",
                {FLAG_CLUSTERS, FLAG_MIN_CLUSTERS, FLAG_MAX_CLUSTERS, FLAG_NOISE, FLAG_FITNESS,
                 FLAG_LIKE}},
               {"Search",
                {FLAG_ALGORITHM, FLAG_POPULATION, FLAG_SET, FLAG_SEED, FLAG_RUNS, FLAG_FIRST_RUN,
                 FLAG_PLUGIN}},
               {"Stopping, at the first limit reached",
                {FLAG_EVALS, FLAG_TIME, FLAG_TARGET, FLAG_STAGNATION}},
               {"Hardware", {FLAG_BACKEND, FLAG_THREADS, FLAG_DEVICE}},
               {"Output", {FLAG_OUTPUT, FLAG_MEMBERSHIP, FLAG_JSON, FLAG_OUT, FLAG_CHECKPOINT}}},
    .wordings = {[FLAG_EVALS] = {"N", "evaluations per run"},
                 [FLAG_METRIC] = {"NAME", "euclidean, or great-circle, which is the default for "
                                          "two columns named as a latitude and a longitude"}},
    .print_more_help = print_algorithms,
    .examples = "  throng cluster points.csv --output labelled.csv\n"
                "  throng cluster survey.tsv --columns age,income --fitness sse --clusters 5\n"
                "  throng cluster stars.csv --noise --out stars && throng plot stars\n"
                "  throng cluster new_stars.csv --like stars --output labelled.csv",
    .run = run,
};
