/* A problem whose objective is a .c file, with its data arrays. */
#include <string.h>

#include "../base/text.h"
#include "problem_parts.h"

static exit_status add_data(throng_problem *handle, const char *assignment, data_array *array)
{
    TRY(split_assignment(FLAG_DATA, assignment, &array->name, &array->path));
    throng_table *source;
    exit_status status = from_library(throng_table_read(array->path, THRONG_FILE_LIMIT, &source));
    if (status == DONE)
        status = from_library(throng_table_numbers(source, NULL, 0, &array->values));
    if (status == DONE)
        status = from_library(throng_problem_add_data(handle, array->name, array->values,
                                                      array->rows = source->rows,
                                                      array->columns = source->columns));
    throng_table_free(source);
    keep(array->values);
    return status;
}

static int count_values(const char *list)
{
    int count = 0;
    for (; list; list = strchr(list + 1, ','))
        count++;
    return count;
}

bool is_code_file(const char *path)
{
    return throng_has_ending(path, ".c|.o|.a|.so|.cc|.cpp|.f90") || strstr(basename(path), ".so.");
}

static exit_status read_sources(const throng_list *paths, problem_input *problem)
{
    problem->is_code = true;
    problem->sources = allocate((size_t)paths->count, sizeof *problem->sources);
    for (int i = 0; i < paths->count; i++)
        if (throng_has_ending(paths->items[i], ".c"))
            TRY(read_file(paths->items[i], &problem->sources[problem->source_count++]));
    return DONE;
}

/* After "--", a file's name may begin with a dash. */
static exit_status load_project(const throng_list *given, throng_problem *handle)
{
    if (given->count == 1 && throng_has_ending(given->items[0], ".c"))
        return from_library(throng_problem_load_source(handle, given->items[0]));
    const char **words = allocate((size_t)given->count + 1, sizeof *words);
    memcpy(words, given->items, (size_t)given->count * sizeof *words);
    return from_library(throng_problem_load_project(handle, words));
}

exit_status create_from_source(throng_context *context, const arguments *args,
                               problem_input *problem)
{
    TRY(read_sources(&args->operands, problem));
    const bool permutes = given(args, FLAG_PERMUTATION) != NULL;
    if (!permutes)
        TRY(read_lists(args, problem));
    else if (!problem->dim && point_flag(args) != FLAG_SOLUTION)
        problem->dim = count_values(given(args, point_flag(args)));
    if (!problem->dim)
        return refuse("how many %s does %s take? Give --dim N", permutes ? "items" : "variables",
                      problem->name);
    TRY(keep_problem(
        permutes ? throng_problem_create_permutation(context, problem->dim, &problem->handle)
                 : throng_problem_create(context, problem->dim, &problem->handle),
        problem));
    TRY(load_project(&args->compiler_words, problem->handle));
    TRY(given_count(args, FLAG_SCRATCH, 0, &problem->scratch));
    TRY(from_library(throng_problem_set_scratch(problem->handle, problem->scratch)));

    const throng_list *assignments = &args->values[FLAG_DATA];
    problem->data_count = assignments->count;
    problem->data = allocate((size_t)assignments->count, sizeof *problem->data);
    for (int i = 0; i < assignments->count; i++)
        TRY(add_data(problem->handle, assignments->items[i], &problem->data[i]));
    return DONE;
}
