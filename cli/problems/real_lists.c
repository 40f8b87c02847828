#include "real_lists.h"

#include <strings.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "named_points.h"
#include "variables.h"
#include "xyz.h"

static exit_status take_solution(const throng_table *source, bool has_atoms, problem_input *problem)
{
    number_list *point = &problem->point;
    const int column = throng_table_find(source, "value");
    const int names = column >= 0 ? throng_table_find(source, "name") : -1;
    if (names >= 0 || (column < 0 && source->rows == 1 && source->has_header))
        problem->point_names = copy_headings(source, names);
    if (column >= 0) {
        point->count = source->rows;
        point->values = allocate((size_t)point->count, sizeof *point->values);
        for (int row = 0; row < source->rows; row++)
            TRY(from_library(throng_table_number(source, row, column, &point->values[row])));
        return from_library(throng_table_check_order(source));
    }
    if (source->rows > 1 && source->columns > 1 && !(has_atoms && source->columns == 3))
        return refuse("%s has %d rows of %d columns, but a solution is one row, one column, or a "
                      "column named 'value'",
                      source->path, source->rows, source->columns);
    point->count = source->rows * source->columns;
    return from_library(throng_table_numbers(source, NULL, 0, &point->values));
}

static exit_status read_point(const arguments *args, flag_id id, problem_input *problem)
{
    if (id != FLAG_SOLUTION)
        return given_numbers(args, id, &problem->point);
    if (throng_has_ending(given(args, id), ".sln"))
        return refuse("%s holds a permutation; a .c file takes one with --permutation",
                      given(args, id));
    if (throng_has_ending(given(args, id), ".xyz"))
        return read_xyz(given(args, id), &problem->point);
    throng_table *source;
    exit_status status =
        from_library(throng_table_read(given(args, id), THRONG_FILE_LIMIT, &source));
    if (status == DONE)
        status = take_solution(
            source, given(args, FLAG_ATOMS) || strncasecmp(problem->name, "lj:", 3) == 0, problem);
    throng_table_free(source);
    return status;
}

exit_status read_lists(const arguments *args, problem_input *problem)
{
    const bool is_declared = given(args, FLAG_VARIABLE) != NULL;
    TRY(is_declared ? read_variables(args, problem)
                    : given_numbers(args, FLAG_LOWER, &problem->lower));
    TRY(is_declared ? DONE : given_numbers(args, FLAG_UPPER, &problem->upper));
    TRY(problem->point.count ? DONE : read_point(args, point_flag(args), problem));

    const flag_id ids[] = {FLAG_LOWER, FLAG_UPPER, point_flag(args)};
    const int lengths[] = {problem->lower.count, problem->upper.count, problem->point.count};
    flag_id stated_by = is_declared ? FLAG_VARIABLE : FLAG_DIM;
    for (int i = is_declared ? 2 : 0; i < COUNT_OF(ids); i++) {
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
    list->values = resize(list->values, dim, sizeof *list->values);
    while (list->count < dim)
        list->values[list->count++] = list->values[0];
}

void repeat_single_values(problem_input *problem)
{
    repeat_single_value(&problem->lower, problem->dim);
    repeat_single_value(&problem->upper, problem->dim);
    repeat_single_value(&problem->point, problem->dim);
}
