#include "problem.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "../base/interrupt.h"
#include "../base/solver.h"
#include "../base/text.h"
#include "objectives.h"
#include "problem_parts.h"

/* The flags that are options of a problem's file. */
static const flag_id of_files[] = {FLAG_OPEN,    FLAG_FROM,      FLAG_TO,     FLAG_METRIC,
                                   FLAG_COLUMNS, FLAG_DEADLINES, FLAG_DUE,    FLAG_PROBABILITY,
                                   FLAG_PENALTY, FLAG_SCENARIOS, FLAG_WINDOW, FLAG_DISTANCES,
                                   END_OF_FLAGS};

double shown_coordinate(const problem_input *problem, double coordinate)
{
    return problem->is_permutation ? coordinate + 1 : coordinate;
}

/* ---- Creating ---- */

static void release_problem(void *handle)
{
    throng_problem_free(handle);
}

exit_status keep_problem(throng_status made, problem_input *problem)
{
    keep_with(release_problem, problem->handle);
    return from_library(made);
}

static exit_status create_bare(throng_context *context, const arguments *args,
                               problem_input *problem)
{
    TRY(read_lists(args, problem));
    const bool is_stated = problem->dim > 1 || given(args, FLAG_DIM) || given(args, FLAG_VARIABLE);
    if (given(args, FLAG_EXPR) && !is_stated && highest_variable(args) > 0)
        problem->dim = highest_variable(args);
    if (!problem->dim)
        return refuse(
            given(args, FLAG_EXPR)
                ? "the formula has none of x1, x2..; name its variables with --variable "
                  "NAME=LOW:HIGH"
                : "how many variables does the program take? Give --dim N, or --variable for each");
    return keep_problem(throng_problem_create(context, problem->dim, &problem->handle), problem);
}

bool is_instance_file(throng_context *context, const char *file)
{
    const throng_entry *family = NULL;
    for (int i = 0; (family = throng_context_entry(context, THRONG_PROBLEMS, i)); i++)
        if (family->endings && throng_has_ending(file, family->endings))
            return true;
    return false;
}

exit_status load_with_flags(throng_context *context, const arguments *args, const flag_id *ids,
                            const char *const *more, problem_input *problem)
{
    const char *options[FLAG_COUNT + 2] = {0};
    int count = 0;
    for (; *ids; ids++) {
        if (!given(args, *ids))
            continue;
        const flag *own = &flags[*ids];
        char *option = format_text("%s=%s", own->name, own->value ? given(args, *ids) : "on");
        for (char *at = option; *at != '='; at++)
            *at = *at == '-' ? '_' : *at;
        options[count++] = option;
    }
    while (*more)
        options[count++] = *more++;
    return keep_problem(throng_problem_load_with(context, problem->name, options, &problem->handle),
                        problem);
}

static exit_status create_from_file(throng_context *context, const arguments *args,
                                    problem_input *problem)
{
    const bool draws = is_subcommand(args, "plot") && !is_instance_file(context, problem->name);
    TRY(load_with_flags(context, args, of_files, (const char *[]){draws ? "map_only" : NULL, NULL},
                        problem));
    return given(args, FLAG_OUT) && !throng_problem_file(problem->handle, NULL)
               ? read_file(problem->name, &problem->instance)
               : DONE;
}

static exit_status create(throng_context *context, const arguments *args, problem_input *problem)
{
    const bool is_typed = args->operands.count == 0;
    const bool is_source = !is_typed && is_code_file(problem->name);
    const char *distances = given(args, FLAG_DISTANCES);
    if (distances && (is_typed || is_source || is_instance_file(context, problem->name)))
        return refuse("--distances goes with a table of flows; %s would not use it", problem->name);
    const throng_entry *family = find_entry(context, THRONG_PROBLEMS, problem->name);
    const bool is_known = is_typed || is_source || family;
    const bool is_file = distances || (!is_known && strpbrk(problem->name, "./"));
    for (const flag_id *id = of_files; *id && is_known && !is_file; id++)
        if (given(args, *id))
            return refuse("--%s is for tours; %s would not use it", flags[*id].name, problem->name);
    if (is_source)
        return create_from_source(context, args, problem);
    if (given(args, FLAG_DATA) || given(args, FLAG_SCRATCH) || given(args, FLAG_PERMUTATION))
        return refuse(
            "--data, --scratch and --permutation are for a .c file; %s would not use them",
            problem->name);
    if (args->operands.count > 1)
        return refuse("unexpected argument '%s'; see 'throng %s --help'", args->operands.items[1],
                      args->all.items[0]);
    if (args->compiler_words.count > args->operands.count)
        return refuse("-I, -D, -L and -l are for a .c file; %s would not use them", problem->name);
    if (is_typed)
        return create_bare(context, args, problem);
    if (is_file)
        return create_from_file(context, args, problem);
    if (!family || throng_is_among(family->kind, "real|permutation|front"))
        TRY(read_lists(args, problem)); /* which may give its size */
    return keep_problem(
        throng_problem_create_named(context, problem->name, problem->dim, &problem->handle),
        problem);
}

/* ---- Settings of each kind ---- */

/* A side that is not given stays the problem's own, or else is open. */
static const double *side_of(const problem_input *problem, number_list given, const double *own,
                             double open)
{
    if (given.count || own)
        return given.count ? given.values : own;
    double *side = allocate((size_t)problem->dim, sizeof *side);
    for (int d = 0; d < problem->dim; d++)
        side[d] = open;
    return side;
}

static exit_status set_bounds(const arguments *args, const problem_input *problem)
{
    throng_problem *handle = problem->handle;
    const bool has_start =
        is_subcommand(args, "solve") &&
        (given(args, FLAG_START) || given(args, FLAG_SOLUTION) || given(args, FLAG_STARTS));
    const bool is_bounded = throng_problem_lower(handle) != NULL;
    if (!problem->lower.count && !problem->upper.count && (is_bounded || !has_start))
        return DONE;
    if (!is_bounded && !has_start && !(problem->lower.count && problem->upper.count))
        return refuse("%s needs --%s too, or a --start", problem->name,
                      problem->lower.count ? "upper" : "lower");
    return from_library(throng_problem_set_bounds(
        handle, side_of(problem, problem->lower, throng_problem_lower(handle), -INFINITY),
        side_of(problem, problem->upper, throng_problem_upper(handle), INFINITY)));
}

static exit_status read_starts(const arguments *args, problem_input *problem)
{
    if (!given(args, FLAG_STARTS))
        return DONE;
    data_array *starts = &problem->starts;
    starts->columns = problem->dim;
    const throng_status status = throng_problem_read_starts(
        problem->handle, given(args, FLAG_STARTS), &starts->values, &starts->rows);
    keep(starts->values);
    return from_library(status);
}

static exit_status set_up_reals(const arguments *args, problem_input *problem)
{
    if (given(args, FLAG_PIN))
        return refuse("--pin is for permutations; equal bounds fix a variable of %s",
                      problem->name);
    TRY(problem->has_lists ? DONE : read_lists(args, problem));
    repeat_single_values(problem);
    TRY(describe_variables(args, problem));
    TRY(set_bounds(args, problem));
    if (given(args, FLAG_ATOMS))
        TRY(from_library(throng_problem_set_atoms(problem->handle, 1)));
    TRY(read_point(args, problem));
    TRY(set_typed_parts(args, problem));
    return read_starts(args, problem);
}

static exit_status set_up_permutation(const arguments *args, problem_input *problem)
{
    if (given(args, FLAG_LOWER) || given(args, FLAG_UPPER))
        return refuse("a permutation has no --lower or --upper; --pin keeps an item at a place");
    static const flag_id of_reals[] = {FLAG_VARIABLE,   FLAG_INTEGER,      FLAG_LOG,
                                       FLAG_CONSTRAINT, FLAG_INEQUALITIES, FLAG_EQUALITIES,
                                       FLAG_ATOMS,      FLAG_MODES,        FLAG_GRADIENT};
    for (int i = 0; i < COUNT_OF(of_reals); i++)
        if (given(args, of_reals[i]))
            return refuse("--%s is for real variables, not for a permutation",
                          flags[of_reals[i]].name);
    if (problem->is_route && given(args, FLAG_PIN))
        return refuse("a tour has no --pin; --from and --to fix its ends");
    if (given(args, FLAG_STARTS) && !given(args, FLAG_OBJECTIVES))
        return refuse(
            "--starts is for real variables or several objectives, not for a permutation with one");
    TRY(read_point(args, problem));
    TRY(read_starts(args, problem));
    return apply_pins(args, problem);
}

exit_status read_problem_input(throng_context *context, const arguments *args,
                               problem_input *problem)
{
    *problem = (problem_input){context, .name = args->operands.count ? args->operands.items[0]
                                                                     : typed_name(args)};
    const int forms = (args->operands.count > 0) + (given(args, FLAG_EXPR) != NULL) +
                      args->values[FLAG_COMMAND].count;
    if (forms != 1)
        return refuse("%s %s PROBLEM, --expr FORMULA or --command PROGRAM; see 'throng %s --help'",
                      args->all.items[0], forms ? "takes only one of" : "needs",
                      args->all.items[0]);
    if (args->values[FLAG_START].count + args->values[FLAG_SOLUTION].count +
            args->values[FLAG_STARTS].count >
        1)
        return refuse("a search has one start: either --start V,V.. or --solution FILE; or "
                      "several, from --starts FILE");
    TRY(given_count(args, FLAG_DIM, 1, &problem->dim));
    TRY(create(context, args, problem));
    const int dim = throng_problem_dim(problem->handle);
    if (problem->dim && problem->dim != dim)
        return refuse("%s has size %d, not %d", problem->name, dim, problem->dim);
    problem->dim = dim;
    problem->is_permutation = throng_problem_space(problem->handle) == THRONG_PERMUTATIONS;
    problem->is_route = problem->is_permutation && throng_problem_get(problem->handle, "open");
    problem->is_open =
        problem->is_route && same_text(throng_problem_get(problem->handle, "open"), "on");
    TRY(problem->is_permutation ? set_up_permutation(args, problem) : set_up_reals(args, problem));
    return describe_objectives(args, problem);
}

exit_status with_solver(throng_context *context, const arguments *args, solver_user *use)
{
    quit_on_signal();
    problem_input problem;
    TRY(read_problem_input(context, args, &problem));
    throng_solver *solver = NULL;
    exit_status status = configure_solver(problem.handle, args, &solver);
    if (status == DONE)
        status = use(args, solver, &problem);
    release_solver(solver);
    return status;
}
