#include "source_file.h"

#include <string.h>

#include "../tables/table.h"
#include "real_lists.h"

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

static int count_values(const char *list)
{
    int count = 0;
    for (; list; list = strchr(list + 1, ','))
        count++;
    return count;
}

exit_status create_from_source(throng_context *context, const arguments *args,
                               posed_problem *problem)
{
    TRY(read_file(problem->name, &problem->source));
    const bool permutes = given(args, FLAG_PERMUTATION) != NULL;
    if (!permutes)
        TRY(read_lists(args, problem));
    else if (!problem->dim && point_flag(args) != FLAG_SOLUTION)
        problem->dim = count_values(given(args, point_flag(args)));
    if (!problem->dim)
        return refuse("how many %s does %s take? Give --dim N", permutes ? "items" : "variables",
                      problem->name);
    TRY(from_library(
        permutes ? throng_problem_create_permutation(context, problem->dim, &problem->handle)
                 : throng_problem_create(context, problem->dim, &problem->handle)));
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
