#include <math.h>
#include <strings.h>

#include "json.h"
#include "problem.h"
#include "solver.h"
#include "subcommand.h"
#include "text.h"

static json_t *score_json(const throng_score *score)
{
    json_t *document = json_pack("{so}", "value", number_json(score->value));
    if (!isnan(score->standard_error))
        put(document, "standard_error", number_json(score->standard_error));
    if (score->constraint_count > 0) {
        put(document, "feasible", json_boolean(score->violation == 0));
        put(document, "violation", number_json(score->violation));
        put(document, "constraints", numbers_json(score->constraints, score->constraint_count));
    }
    return document;
}

static void print_score(const throng_score *score)
{
    puts(spell_number(score->value).text);
    if (!isnan(score->standard_error))
        printf("standard error %.2g\n", score->standard_error);
    for (int i = 0; i < score->constraint_count; i++)
        printf("constraint %-4d%s\n", i + 1, spell_number(score->constraints[i]).text);
    if (score->constraint_count > 0)
        printf("violation      %s\n", spell_number(score->violation).text);
}

static exit_status print_value(const arguments *args, throng_solver *solver, const double *point)
{
    if (given(args, FLAG_DEVICE) && strcasecmp(throng_solver_get(solver, "backend"), "auto") == 0)
        return refuse("--device has no effect without --backend cuda: eval uses the CPU");
    const throng_score *score = NULL;
    TRY(from_library(throng_solver_score(solver, point, &score)));
    if (given(args, FLAG_JSON))
        write_json(stdout, score_json(score));
    else
        print_score(score);
    return DONE;
}

static exit_status run(throng_context *context, const arguments *args)
{
    if (!given(args, FLAG_AT) == !given(args, FLAG_SOLUTION))
        return refuse("eval needs one point: either --at V,V.. or --solution FILE");
    posed_problem problem;
    throng_solver *solver = NULL;
    exit_status status = pose_problem(context, args, &problem);
    if (status == DONE)
        status = configure_solver(problem.handle, args, &solver);
    if (status == DONE)
        status = print_value(args, solver, problem.point.values);
    release_solver(solver);
    free_posed_problem(&problem);
    return status;
}

const subcommand eval_subcommand = {
    .name = "eval",
    .operands = "PROBLEM",
    .max_operands = 1,
    .summary = "print a problem's value at one point",
    .description =
        "Prints the value of PROBLEM at one point, inside the bounds or not. PROBLEM is a\n"
        "name from 'throng list problems', or a file as for 'throng solve'. Any\n"
        "constraints follow, each as a value that should be at most 0, or be 0.",
    .groups = {{"Point", {FLAG_AT, FLAG_SOLUTION}},
               {"Problem",
                {FLAG_EXPR, FLAG_COMMAND, FLAG_TIMEOUT, FLAG_DIM, FLAG_VARIABLE, FLAG_DATA,
                 FLAG_SCRATCH, FLAG_PLUGIN}},
               {"Constraints", {FLAG_CONSTRAINT, FLAG_INEQUALITIES, FLAG_EQUALITIES}},
               {"Permutations", {FLAG_PERMUTATION, FLAG_DISTANCES}},
               {"Tours", {FLAG_COLUMNS, FLAG_METRIC, FLAG_OPEN, FLAG_FROM, FLAG_TO}},
               {"Tours with deadlines",
                {FLAG_DEADLINES, FLAG_DUE, FLAG_PROBABILITY, FLAG_PENALTY, FLAG_WINDOW}},
               {"Hardware", {FLAG_BACKEND, FLAG_PRECISION, FLAG_DEVICE}},
               {"Output", {FLAG_JSON}}},
    .examples = "  throng eval rosenbrock --at -1.2,1\n"
                "  throng eval my.c --solution first/solution.csv\n"
                "  throng eval nug12.dat --solution nug12.sln\n"
                "  throng eval pr1002.tsp --solution pr1002.opt.tour\n"
                "  throng eval flows.csv --distances metres.csv --at 3,1,2",
    .run = run,
};
