/* Points of real variables in tables, whose headings may name the variables. */
#include <stdlib.h>
#include <string.h>

#include "solution.h"

/* The cells of a column or, if that is negative, of the header. */
typedef struct heading_list {
    const throng_table *source;
    int column, count;
} heading_list;

/* Whether a heading such as "Depth (m)" is a name, with or without a unit. */
static bool is_heading_of(heading_list headings, int index, const char *name, bool exactly)
{
    const char *heading = headings.column < 0
                              ? throng_table_cell(headings.source, -1, index)
                              : throng_table_cell(headings.source, index, headings.column);
    const char *rest = throng_after_name(heading, name);
    return rest && (!exactly || throng_has_prefix(heading, name)) &&
           strchr("([", rest[strspn(rest, " ")]);
}

/* The exact name comes first, since variables may differ by case alone. Last comes x1 or the like.
 */
static int find_heading(heading_list headings, const char *own, int index, int first_number)
{
    enum { EXACT, ANY_CASE, NUMBERED, WAYS };
    char numbered[16];
    snprintf(numbered, sizeof numbered, "x%d", index + first_number);
    for (int way = own ? EXACT : NUMBERED; way < WAYS; way++)
        for (int i = 0; i < headings.count; i++) {
            const int place = (index + i) % headings.count; /* most tables are in order */
            if (is_heading_of(headings, place, way == NUMBERED ? numbered : own, way == EXACT))
                return place;
        }
    return -1;
}

/* Gives each variable its heading's place, or its own if the headings name no variable. */
static throng_status match_headings(const throng_problem *problem, heading_list headings,
                                    int *places, bool *has_any)
{
    int first_number = 1;
    for (int i = 0; i < headings.count; i++)
        first_number = is_heading_of(headings, i, "x0", false) ? 0 : first_number;
    int missing = -1;
    *has_any = false;
    for (int d = problem->space.dim - 1; d >= 0; d--) {
        const int place =
            find_heading(headings, throng_problem_variable_name(problem, d), d, first_number);
        places[d] = place < 0 ? d : place;
        *has_any |= place >= 0;
        missing = place < 0 ? d : missing;
    }
    if (!*has_any || missing < 0)
        return THRONG_OK;
    const char *name = throng_problem_variable_name(problem, missing);
    return fail_input("%s names some of the variables, but has nothing named '%s%s'",
                      headings.source->path, name ? name : "x",
                      name ? "" : throng_spell(missing + 1).text);
}

static throng_status take_point(const throng_problem *problem, const throng_table *source,
                                int *places, double **values, double *point)
{
    int count = 0;
    TRY(throng_table_point(source, problem->type.solution_columns, values, &count));
    if (count != problem->space.dim)
        return fail_input("%s gives %d variables, but the problem has %d", source->path, count,
                          problem->space.dim);
    const bool is_column = throng_table_find(source, "value") >= 0;
    const int names = is_column ? throng_table_find(source, "name") : -1;
    const bool is_headed = is_column ? names >= 0 : source->rows == 1 && source->has_header;
    TRY(match_headings(problem, (heading_list){source, names, is_headed ? count : 0}, places,
                       &(bool){false}));
    for (int d = 0; d < count; d++)
        point[d] = (*values)[places[d]];
    return THRONG_OK;
}

throng_status read_reals(const throng_problem *problem, const throng_file *file, double *point)
{
    throng_table *source = NULL;
    double *values = NULL;
    int *places = calloc((size_t)problem->space.dim, sizeof *places);
    throng_status status = places ? throng_table_parse(file, &source) : fail_memory();
    if (status == THRONG_OK)
        status = take_point(problem, source, places, &values, point);
    throng_table_free(source);
    free(values);
    free(places);
    return status;
}

static throng_status take_rows(const throng_problem *problem, const throng_table *source,
                               int *columns, double **points)
{
    const heading_list header = {source, -1, source->has_header ? source->columns : 0};
    bool has_any = false;
    TRY(match_headings(problem, header, columns, &has_any));
    if (!has_any && source->columns != problem->space.dim)
        return fail_input("%s has %d columns for %d variables: a start is a row, and with other "
                          "columns the header must name the variables",
                          source->path, source->columns, problem->space.dim);
    return throng_table_numbers(source, columns, problem->space.dim, points);
}

throng_status throng_problem_read_starts(const throng_problem *problem, const char *path,
                                         double **points, int *count)
{
    if (!problem || !path || !points || !count)
        return fail_null();
    *points = NULL;
    throng_table *source = NULL;
    int *columns = calloc((size_t)problem->space.dim, sizeof *columns);
    throng_status status =
        columns ? throng_table_read(path, THRONG_FILE_LIMIT, &source) : fail_memory();
    if (status == THRONG_OK)
        status = take_rows(problem, source, columns, points);
    *count = status == THRONG_OK ? source->rows : 0;
    throng_table_free(source);
    free(columns);
    return status;
}
