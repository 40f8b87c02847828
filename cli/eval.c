#include <limits.h>
#include <math.h>
#include <strings.h>

#include "base/json.h"
#include "base/text.h"
#include "problems/modes.h"
#include "problems/objectives.h"
#include "problems/variables.h"
#include "subcommand.h"

static json_t *score_json(const throng_problem *handle, const throng_score *score)
{
    json_t *document =
        has_front(handle)
            ? json_pack("{soso}", "values", numbers_json(score->values, score->objective_count),
                        "objectives", objectives_json(handle))
            : json_pack("{so}", "value", number_json(score->value));
    if (!isnan(score->standard_error))
        put(document, "standard_error", number_json(score->standard_error));
    if (score->constraint_count > 0) {
        put(document, "feasible", json_boolean(score->violation == 0));
        put(document, "violation", number_json(score->violation));
        put(document, "constraints", numbers_json(score->constraints, score->constraint_count));
    }
    return document;
}

static void print_score(const throng_problem *handle, const throng_score *score)
{
    if (!has_front(handle))
        puts(throng_spell(score->value).text);
    for (int m = 0; has_front(handle) && m < score->objective_count; m++) {
        print_padded(throng_problem_objective_name(handle, m), 14);
        printf(" %s\n", throng_spell(score->values[m]).text);
    }
    if (!isnan(score->standard_error))
        printf("standard error %.2g\n", score->standard_error);
    for (int i = 0; i < score->constraint_count; i++)
        printf("constraint %-4d%s\n", i + 1, throng_spell(score->constraints[i]).text);
    if (score->constraint_count > 0)
        printf("violation      %s\n", throng_spell(score->violation).text);
}

static void print_gradient(const problem_input *problem, const double *slopes)
{
    printf("%-12s %-24s %s\n", "variable", "gradient", "finite differences");
    for (int d = 0; d < problem->dim; d++)
        printf("%-12s %-24s %.9g\n", variable_name(problem, d), throng_spell(slopes[d]).text,
               slopes[problem->dim + d]);
}

/* `slopes` has the gradient and then the differences, or is NULL. */
static exit_status print_all(const arguments *args, throng_solver *solver,
                             const problem_input *problem, const double *slopes)
{
    const throng_modes *modes = NULL;
    const throng_score *score = NULL;
    if (given(args, FLAG_MODES))
        TRY(from_library(throng_solver_modes(solver, problem->point.values, &modes)));
    TRY(from_library(throng_solver_score(solver, problem->point.values, &score)));
    if (!given(args, FLAG_JSON)) {
        print_score(problem->handle, score);
        if (slopes)
            print_gradient(problem, slopes);
        if (modes)
            print_modes(problem, modes);
        return DONE;
    }
    json_t *document = score_json(problem->handle, score);
    if (slopes) {
        put(document, "gradient", numbers_json(slopes, problem->dim));
        put(document, "differences", numbers_json(slopes + problem->dim, problem->dim));
    }
    if (modes)
        put(document, "modes", modes_json(problem, modes));
    write_json(stdout, document);
    return DONE;
}

static exit_status print_value(const arguments *args, throng_solver *solver,
                               const problem_input *problem)
{
    if (given(args, FLAG_DEVICE) && strcasecmp(throng_solver_get(solver, "backend"), "auto") == 0)
        return refuse("--device has no effect without --backend cuda: eval uses the CPU");
    if (!given(args, FLAG_GRADIENT))
        return print_all(args, solver, problem, NULL);
    double *slopes = allocate(2 * (size_t)problem->dim, sizeof *slopes);
    const throng_status status =
        throng_solver_check_gradient(solver, problem->point.values, slopes, slopes + problem->dim);
    const exit_status checked = from_library(status);
    if (checked != DONE && status != THRONG_ERROR_GRADIENT) /* a wrong one is still shown */
        return checked;
    const exit_status printed = print_all(args, solver, problem, slopes);
    return checked != DONE ? checked : printed;
}

static exit_status run(throng_context *context, const arguments *args)
{
    if (!given(args, FLAG_AT) == !given(args, FLAG_SOLUTION))
        return refuse("eval needs one point: either --at V,V.. or --solution FILE");
    return with_solver(context, args, print_value);
}

const subcommand eval_subcommand = {
    .name = "eval",
    .operands = "PROBLEM",
    .max_operands = INT_MAX,
    .summary = "print a problem's value at one point",
    .description =
        "Prints the value of PROBLEM at one point, inside the bounds or not. PROBLEM is a\n"
        "name from 'throng list problems', or a file as for 'throng solve'. Any\n"
        "constraints follow, each as a value that should be at most 0, or be 0.",
    .groups = {{"Point", {FLAG_AT, FLAG_SOLUTION}},
               {"Problem",
                {FLAG_EXPR, FLAG_COMMAND, FLAG_OBJECTIVES, FLAG_TIMEOUT, FLAG_DIM, FLAG_VARIABLE,
                 FLAG_DATA, FLAG_SCRATCH, FLAG_ATOMS, FLAG_PLUGIN}},
               {"C projects",
                {FLAG_INCLUDE_FOLDER, FLAG_DEFINE, FLAG_LIBRARY_FOLDER, FLAG_LIBRARY}},
               {"Constraints", {FLAG_CONSTRAINT, FLAG_INEQUALITIES, FLAG_EQUALITIES}},
               {"Permutations", {FLAG_PERMUTATION, FLAG_DISTANCES}},
               {"Tours", {FLAG_COLUMNS, FLAG_METRIC, FLAG_OPEN, FLAG_FROM, FLAG_TO}},
               {"Tours with deadlines",
                {FLAG_DEADLINES, FLAG_DUE, FLAG_PROBABILITY, FLAG_PENALTY, FLAG_WINDOW}},
               {"Hardware", {FLAG_BACKEND, FLAG_PRECISION, FLAG_DEVICE}},
               {"Output", {FLAG_JSON, FLAG_GRADIENT, FLAG_MODES}}},
    .examples = "  throng eval rosenbrock --at -1.2,1\n"
                "  throng eval my.c --solution first/solution.csv\n"
                "  throng eval my.c --at 1,2 --gradient\n"
                "  throng eval my.c --objectives cost,life:max --at 1,2\n"
                "  throng eval lj:38 --solution cluster/solution.xyz --modes\n"
                "  throng eval nug12.dat --solution nug12.sln\n"
                "  throng eval pr1002.tsp --solution pr1002.opt.tour\n"
                "  throng eval flows.csv --distances metres.csv --at 3,1,2",
    .run = run,
};
