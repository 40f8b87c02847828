#include "problem.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"
#include "assignment.h"
#include "layout.h"
#include "named_points.h"
#include "pins.h"
#include "real_lists.h"
#include "route.h"
#include "sln.h"
#include "source_file.h"
#include "tour_file.h"
#include "typed_objective.h"
#include "variables.h"

flag_id point_flag(const arguments *args)
{
    return given(args, FLAG_SOLUTION) ? FLAG_SOLUTION : given(args, FLAG_AT) ? FLAG_AT : FLAG_START;
}

bool has_labels(const problem_input *problem)
{
    return problem->items.own || problem->places.own;
}

double shown_coordinate(const problem_input *problem, double coordinate)
{
    return problem->is_permutation ? coordinate + 1 : coordinate;
}

/* ---- Creating ---- */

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
    return from_library(throng_problem_create(context, problem->dim, &problem->handle));
}

static bool is_real(const problem_input *problem)
{
    return throng_problem_space(problem->handle) == THRONG_BOX;
}

bool is_instance_file(throng_context *context, const char *file)
{
    const throng_entry *family = NULL;
    for (int i = 0; (family = throng_context_entry(context, THRONG_PROBLEMS, i)); i++)
        if (family->endings && throng_has_ending(file, family->endings))
            return true;
    return false;
}

static exit_status read_lists_for(const arguments *args, problem_input *problem)
{
    const char *text = point_flag(args) == FLAG_SOLUTION ? NULL : given(args, point_flag(args));
    const int dim = throng_problem_dim(problem->handle);
    double *point = allocate((size_t)dim, sizeof *point);
    const throng_status status =
        text ? throng_problem_parse_solution(problem->handle, text, point) : THRONG_ERROR_ORDER;
    if (status == THRONG_OK)
        problem->point = (number_list){point, dim};
    else
        free(point);
    if (status != THRONG_OK && status != THRONG_ERROR_ORDER)
        return refuse("--%s: %s", flags[point_flag(args)].name, throng_last_error());
    return is_real(problem) ? read_lists(args, problem) : DONE;
}

static exit_status create_from_file(throng_context *context, const arguments *args,
                                    problem_input *problem)
{
    const bool is_table = throng_has_ending(problem->name, ".csv|.tsv|.txt|.tw") ||
                          given(args, FLAG_METRIC) || given(args, FLAG_DEADLINES);
    if (is_table && !is_instance_file(context, problem->name))
        return create_route(context, args, problem);
    TRY(from_library(throng_problem_load(context, problem->name, &problem->handle)));
    if (given(args, FLAG_OUT))
        TRY(read_file(problem->name, &problem->instance));
    if (strcmp(throng_problem_kind(problem->handle), "tour") == 0)
        return adopt_route(args, problem);
    return read_lists_for(args, problem);
}

const throng_entry *find_family(throng_context *context, const char *name)
{
    const size_t length = strcspn(name, ":");
    const throng_entry *entry = NULL;
    for (int i = 0; (entry = throng_context_entry(context, THRONG_PROBLEMS, i)); i++)
        if (strlen(entry->name) == length && strncasecmp(entry->name, name, length) == 0)
            break;
    return entry;
}

static exit_status create(throng_context *context, const arguments *args, problem_input *problem)
{
    const bool is_typed = args->operands.count == 0;
    const bool is_source = !is_typed && is_code_file(problem->name);
    const char *distances = given(args, FLAG_DISTANCES);
    if (distances && (is_typed || is_source || is_instance_file(context, problem->name)))
        return refuse("--distances goes with a table of flows; %s would not use it", problem->name);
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
    if (distances)
        return create_from_tables(context, distances, problem);
    if (strpbrk(problem->name, "./") && !find_family(context, problem->name))
        return create_from_file(context, args, problem);
    const throng_entry *family = find_family(context, problem->name);
    const bool is_plain = !family || throng_is_among(family->kind, "real|permutation");
    TRY(is_plain ? read_lists(args, problem) : DONE); /* which may give its size */
    TRY(from_library(
        throng_problem_create_named(context, problem->name, problem->dim, &problem->handle)));
    return is_plain ? DONE : read_lists_for(args, problem);
}

/* ---- Settings of each kind ---- */

/* A side that is not given stays the problem's own. */
static exit_status set_bounds(const problem_input *problem)
{
    if (!problem->lower.count && !problem->upper.count)
        return DONE;
    throng_problem *handle = problem->handle;
    const double *lower =
        problem->lower.count ? problem->lower.values : throng_problem_lower(handle);
    const double *upper =
        problem->upper.count ? problem->upper.values : throng_problem_upper(handle);
    if (!lower || !upper)
        return refuse("%s needs --%s too", problem->name, lower ? "upper" : "lower");
    return from_library(throng_problem_set_bounds(handle, lower, upper));
}

static exit_status set_up_reals(const arguments *args, problem_input *problem)
{
    if (given(args, FLAG_PIN))
        return refuse("--pin is for permutations; equal bounds fix a variable of %s",
                      problem->name);
    repeat_single_values(problem);
    TRY(describe_variables(args, problem));
    TRY(order_point_by_names(given(args, FLAG_SOLUTION), problem));
    TRY(set_bounds(problem));
    if (given(args, FLAG_ATOMS))
        TRY(from_library(throng_problem_set_atoms(problem->handle, 1)));
    TRY(set_typed_parts(args, problem));
    return given(args, FLAG_STARTS) ? read_starts(given(args, FLAG_STARTS), problem) : DONE;
}

static exit_status set_up_permutation(const arguments *args, problem_input *problem)
{
    if (given(args, FLAG_LOWER) || given(args, FLAG_UPPER))
        return refuse("a permutation has no --lower or --upper; --pin keeps an item at a place");
    static const flag_id of_reals[] = {
        FLAG_VARIABLE,   FLAG_INTEGER, FLAG_LOG,   FLAG_CONSTRAINT, FLAG_INEQUALITIES,
        FLAG_EQUALITIES, FLAG_STARTS,  FLAG_ATOMS, FLAG_MODES,      FLAG_GRADIENT};
    for (int i = 0; i < COUNT_OF(of_reals); i++)
        if (given(args, of_reals[i]))
            return refuse("--%s is for real variables, not for a permutation",
                          flags[of_reals[i]].name);
    if (problem->is_route)
        return given(args, FLAG_PIN) ? refuse("a tour has no --pin; --from and --to fix its ends")
                                     : read_tour(args, problem);
    if (!problem->items.count) {
        TRY(from_library(throng_labels_create(problem->dim, &problem->items)));
        TRY(from_library(throng_labels_create(problem->dim, &problem->places)));
    }
    TRY(problem->point.count &&
                !throng_is_among(throng_problem_kind(problem->handle), "permutation")
            ? DONE
            : read_layout(args, problem));
    check_stated_cost(given(args, FLAG_SOLUTION), problem);
    return apply_pins(args, problem);
}

exit_status read_problem_input(throng_context *context, const arguments *args,
                               problem_input *problem)
{
    const char *typed = given(args, FLAG_EXPR) ? given(args, FLAG_EXPR) : given(args, FLAG_COMMAND);
    *problem = (problem_input){.name = args->operands.count ? args->operands.items[0] : typed,
                               .maximize = given(args, FLAG_MAXIMIZE) != NULL,
                               .stated_cost = NAN};
    const int objectives = (args->operands.count > 0) + args->values[FLAG_EXPR].count +
                           args->values[FLAG_COMMAND].count;
    if (objectives != 1)
        return refuse("%s %s PROBLEM, --expr FORMULA or --command PROGRAM; see 'throng %s --help'",
                      args->all.items[0], objectives ? "takes only one of" : "needs",
                      args->all.items[0]);
    if (args->values[FLAG_START].count + args->values[FLAG_SOLUTION].count +
            args->values[FLAG_STARTS].count >
        1)
        return refuse("a search has one start: either --start V,V.. or --solution FILE; or "
                      "several, from --starts FILE");
    TRY(given_count(args, FLAG_DIM, 1, &problem->dim));
    TRY(create(context, args, problem));
    TRY(problem->is_route ? DONE : refuse_route_flags(args, problem->name));
    const int dim = throng_problem_dim(problem->handle);
    if (problem->dim && problem->dim != dim)
        return refuse("%s has size %d, not %d", problem->name, dim, problem->dim);
    problem->dim = dim;
    problem->is_permutation = !is_real(problem);
    TRY(problem->is_permutation ? set_up_permutation(args, problem) : set_up_reals(args, problem));
    return from_library(throng_problem_set_maximize(problem->handle, problem->maximize));
}

void free_problem_input(problem_input *problem)
{
    throng_problem_free(problem->handle);
    free(problem->lower.values);
    free(problem->upper.values);
    free(problem->point.values);
    free_headings(&problem->point_names);
    free(problem->starts.values);
    for (int i = 0; i < problem->source_count; i++)
        free(problem->sources[i].content.bytes);
    free(problem->sources);
    for (int i = 0; i < problem->data_count; i++) {
        free(problem->data[i].name);
        free(problem->data[i].values);
    }
    free(problem->data);
    free(problem->instance.bytes);
    free(problem->flows.bytes);
    free(problem->distances.bytes);
    throng_labels_free(&problem->items);
    throng_labels_free(&problem->places);
    free(problem->pins);
    throng_labels_free(&problem->cities);
    free(problem->reading);
}
