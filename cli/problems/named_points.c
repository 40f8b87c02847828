#include "named_points.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"
#include "variables.h"

/* Whether a heading such as "Depth (m)" is a name, with or without a unit. */
static bool is_heading_of(const char *heading, const char *name, bool exactly)
{
    const size_t length = strlen(name);
    if ((exactly ? strncmp : strncasecmp)(heading, name, length) != 0)
        return false;
    const char *rest = heading + length + strspn(heading + length, " ");
    return !*rest || *rest == '(' || *rest == '[';
}

/* The exact name comes first, since variables may differ by case alone. Last comes x1 or the like.
 */
static int find_heading(const throng_list *headings, const problem_input *problem, int index,
                        int first_number)
{
    enum { EXACT, ANY_CASE, NUMBERED, WAYS };
    char numbered[16];
    snprintf(numbered, sizeof numbered, "x%d", index + first_number);
    const char *own = throng_problem_variable_name(problem->handle, index);
    for (int way = own ? EXACT : NUMBERED; way < WAYS; way++)
        for (int i = 0; i < headings->count; i++) {
            const int place = (index + i) % headings->count; /* most tables are in order */
            if (is_heading_of(headings->items[place], way == NUMBERED ? numbered : own,
                              way == EXACT))
                return place;
        }
    return -1;
}

/* Gives each variable its heading's place if there is any variable among them. */
static exit_status match_headings(const char *path, const throng_list *headings,
                                  const problem_input *problem, int *places, bool *has_any)
{
    int first_number = 1;
    for (int i = 0; i < headings->count; i++)
        first_number = is_heading_of(headings->items[i], "x0", false) ? 0 : first_number;
    int missing = -1;
    *has_any = false;
    for (int d = problem->dim - 1; d >= 0; d--) {
        places[d] = find_heading(headings, problem, d, first_number);
        *has_any |= places[d] >= 0;
        missing = places[d] < 0 ? d : missing;
    }
    if (!*has_any || missing < 0)
        return DONE;
    char *name = variable_name(problem, missing);
    complain("%s names some of the variables, but has nothing named '%s'", path, name);
    free(name);
    return BAD_INPUT;
}

throng_list copy_headings(const throng_table *source, int column)
{
    throng_list headings = {.count = column >= 0 ? source->rows : source->columns};
    headings.items = allocate((size_t)headings.count, sizeof *headings.items);
    for (int i = 0; i < headings.count; i++)
        headings.items[i] = format_text("%s", column >= 0 ? throng_table_cell(source, i, column)
                                                          : throng_table_cell(source, -1, i));
    return headings;
}

void free_headings(throng_list *headings)
{
    for (int i = 0; i < headings->count; i++)
        free((char *)headings->items[i]);
    free(headings->items);
}

exit_status order_point_by_names(const char *path, problem_input *problem)
{
    if (problem->point_names.count != problem->dim)
        return DONE;
    int *places = allocate((size_t)problem->dim, sizeof *places);
    bool has_any = false;
    const exit_status status =
        match_headings(path, &problem->point_names, problem, places, &has_any);
    if (status == DONE && has_any) {
        double *ordered = allocate((size_t)problem->dim, sizeof *ordered);
        for (int d = 0; d < problem->dim; d++)
            ordered[d] = problem->point.values[places[d]];
        free(problem->point.values);
        problem->point.values = ordered;
    }
    free(places);
    return status;
}

/* By name if the header has any of the variables, and otherwise in order. */
static exit_status choose_columns(const throng_table *source, const problem_input *problem,
                                  int *columns)
{
    bool has_any = false;
    throng_list headings = source->has_header ? copy_headings(source, -1) : (throng_list){0};
    const exit_status status = match_headings(source->path, &headings, problem, columns, &has_any);
    free_headings(&headings);
    TRY(status);
    if (!has_any && source->columns != problem->dim)
        return refuse(
            "%s has %d columns for %d variables: a start is a row, and with other columns "
            "the header must name the variables",
            source->path, source->columns, problem->dim);
    for (int d = 0; !has_any && d < problem->dim; d++)
        columns[d] = d;
    return DONE;
}

exit_status read_starts(const char *path, problem_input *problem)
{
    throng_table *source;
    int *columns = allocate((size_t)problem->dim, sizeof *columns);
    exit_status status = from_library(throng_table_read(path, THRONG_FILE_LIMIT, &source));
    if (status == DONE)
        status = choose_columns(source, problem, columns);
    if (status == DONE)
        status = from_library(
            throng_table_numbers(source, columns, problem->dim, &problem->starts.values));
    if (status == DONE) {
        problem->starts.rows = source->rows;
        problem->starts.columns = problem->dim;
    }
    throng_table_free(source);
    free(columns);
    return status;
}
