#include "problem.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "table.h"
#include "text.h"

/* A file that was sorted or cut in a spreadsheet would otherwise give another point. */
static exit_status check_variable_order(const table *source)
{
    const int column = find_column(source, "variable");
    for (int row = 0; column >= 0 && row < source->rows; row++) {
        double variable = 0;
        TRY(table_number(source, row, column, &variable));
        if (variable != row + 1)
            return refuse_cell(source, row, column, "is out of order: variables count from 1");
    }
    return DONE;
}

static exit_status take_solution(const table *source, number_list *point)
{
    const int column = find_column(source, "value");
    if (column >= 0) {
        point->count = source->rows;
        point->values = allocate((size_t)point->count, sizeof *point->values);
        for (int row = 0; row < source->rows; row++)
            TRY(table_number(source, row, column, &point->values[row]));
        return check_variable_order(source);
    }
    if (source->rows > 1 && source->columns > 1)
        return refuse("%s has %d rows of %d columns, but a solution is one row, one column, or a "
                      "column named 'value'",
                      source->path, source->rows, source->columns);
    point->count = source->rows * source->columns;
    return table_numbers(source, &point->values);
}

static exit_status read_point(const arguments *args, flag_id id, number_list *point)
{
    if (id != FLAG_SOLUTION)
        return given_numbers(args, id, point);
    table source;
    exit_status status = read_table(given(args, id), &source);
    if (status == DONE)
        status = take_solution(&source, point);
    free_table(&source);
    return status;
}

/* Leaves the dimension 0 if nothing states it. */
static exit_status read_lists(const arguments *args, posed_problem *problem)
{
    const flag_id point_flag = given(args, FLAG_SOLUTION) ? FLAG_SOLUTION
                               : given(args, FLAG_AT)     ? FLAG_AT
                                                          : FLAG_START;
    TRY(given_count(args, FLAG_DIM, 1, &problem->dim));
    TRY(given_numbers(args, FLAG_LOWER, &problem->lower));
    TRY(given_numbers(args, FLAG_UPPER, &problem->upper));
    TRY(read_point(args, point_flag, &problem->point));

    const flag_id ids[] = {FLAG_LOWER, FLAG_UPPER, point_flag};
    const int lengths[] = {problem->lower.count, problem->upper.count, problem->point.count};
    flag_id stated_by = FLAG_DIM;
    for (int i = 0; i < COUNT_OF(ids); i++) {
        if (lengths[i] <= 1 && ids[i] != FLAG_SOLUTION) /* one value stands for all */
            continue;
        if (problem->dim && problem->dim != lengths[i])
            return refuse("--%s gives %d variables, but --%s gives %d", flags[stated_by].name,
                          problem->dim, flags[ids[i]].name, lengths[i]);
        problem->dim = lengths[i];
        stated_by = ids[i];
    }
    if (!problem->dim)
        problem->dim = problem->point.count;
    return DONE;
}

static void repeat_single_value(number_list *list, int dim)
{
    if (list->count != 1)
        return;
    list->values = allocated(reallocarray(list->values, (size_t)dim, sizeof *list->values));
    while (list->count < dim)
        list->values[list->count++] = list->values[0];
}

static exit_status add_data(throng_problem *handle, const char *assignment, data_array *array)
{
    TRY(split_assignment(FLAG_DATA, assignment, &array->name, &array->path));
    table source;
    exit_status status = read_table(array->path, &source);
    if (status == DONE)
        status = table_numbers(&source, &array->values);
    array->rows = source.rows;
    array->columns = source.columns;
    free_table(&source);
    TRY(status);
    return from_library(
        throng_problem_add_data(handle, array->name, array->values, array->rows, array->columns));
}

static exit_status create_from_source(throng_context *context, const arguments *args,
                                      posed_problem *problem)
{
    TRY(read_file(problem->name, &problem->source));
    if (!problem->dim)
        return refuse("how many variables does %s take? Give --dim N", problem->name);
    TRY(from_library(throng_problem_create(context, problem->dim, &problem->handle)));
    TRY(from_library(throng_problem_load_source(problem->handle, problem->name)));
    TRY(given_count(args, FLAG_SCRATCH, 0, &problem->scratch));
    TRY(from_library(throng_problem_set_scratch(problem->handle, problem->scratch)));

    const word_list *assignments = &args->values[FLAG_DATA];
    problem->data_count = assignments->count;
    problem->data = allocate((size_t)assignments->count, sizeof *problem->data);
    for (int i = 0; i < assignments->count; i++)
        TRY(add_data(problem->handle, assignments->items[i], &problem->data[i]));
    return DONE;
}

static exit_status create_named(throng_context *context, const arguments *args,
                                posed_problem *problem)
{
    if (strpbrk(problem->name, "./") && access(problem->name, F_OK) == 0)
        return refuse("'%s' is not a problem: an objective's file must end in .c", problem->name);
    TRY(from_library(
        throng_problem_create_named(context, problem->name, problem->dim, &problem->handle)));
    problem->dim = throng_problem_dim(problem->handle);
    if (given(args, FLAG_DATA) || given(args, FLAG_SCRATCH))
        return refuse("--data and --scratch are for a .c file; %s would not use them",
                      problem->name);
    return DONE;
}

/* A side that is not given stays the problem's own. */
static exit_status set_bounds(const posed_problem *problem)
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

exit_status pose_problem(throng_context *context, const arguments *args, posed_problem *problem)
{
    *problem = (posed_problem){.name = args->operands.items[0],
                               .maximize = given(args, FLAG_MAXIMIZE) != NULL};
    TRY(read_lists(args, problem));
    TRY(ends_with(problem->name, ".c") ? create_from_source(context, args, problem)
                                       : create_named(context, args, problem));
    repeat_single_value(&problem->lower, problem->dim);
    repeat_single_value(&problem->upper, problem->dim);
    repeat_single_value(&problem->point, problem->dim);
    TRY(set_bounds(problem));
    return from_library(throng_problem_set_maximize(problem->handle, problem->maximize));
}

void free_posed_problem(posed_problem *problem)
{
    throng_problem_free(problem->handle);
    free(problem->lower.values);
    free(problem->upper.values);
    free(problem->point.values);
    free(problem->source.bytes);
    for (int i = 0; i < problem->data_count; i++) {
        free(problem->data[i].name);
        free(problem->data[i].values);
    }
    free(problem->data);
}
