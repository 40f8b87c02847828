#include <strings.h>

#include "json.h"
#include "problem.h"
#include "solver.h"
#include "subcommand.h"
#include "text.h"

static exit_status print_value(const arguments *args, throng_solver *solver, const double *point)
{
    if (given(args, FLAG_DEVICE) && strcasecmp(throng_solver_get(solver, "backend"), "auto") == 0)
        return refuse("--device has no effect without --backend cuda: eval uses the CPU");
    double value = 0;
    TRY(from_library(throng_solver_evaluate(solver, point, 1, &value)));
    if (given(args, FLAG_JSON))
        write_json(stdout, json_pack("{so}", "value", number_json(value)));
    else
        puts(spell_number(value).text);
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
    .min_operands = 1,
    .max_operands = 1,
    .summary = "print a problem's value at one point",
    .description =
        "Prints the value of PROBLEM at one point, inside the bounds or not. PROBLEM is a\n"
        "name from 'throng list problems', or a file as for 'throng solve'.",
    .groups = {{"Point", {FLAG_AT, FLAG_SOLUTION}},
               {"Problem", {FLAG_DIM, FLAG_DATA, FLAG_SCRATCH, FLAG_PLUGIN}},
               {"Permutations", {FLAG_PERMUTATION, FLAG_DISTANCES}},
               {"Hardware", {FLAG_BACKEND, FLAG_PRECISION, FLAG_DEVICE}},
               {"Output", {FLAG_JSON}}},
    .examples = "  throng eval rosenbrock --at -1.2,1\n"
                "  throng eval my.c --solution first/solution.csv\n"
                "  throng eval nug12.dat --solution nug12.sln\n"
                "  throng eval flows.csv --distances metres.csv --at 3,1,2",
    .run = run,
};
