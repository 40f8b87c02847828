#include "point_table.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../base/text.h"

/* An unnamed column is the row numbers that R and pandas write. */
static bool is_about_rows(const table *source, int column)
{
    static const char *const names[] = {"", "id", "label", "class", "cluster", "cluster_[0-9]*"};
    for (int i = 0; source->has_header && i < COUNT_OF(names); i++)
        if (fnmatch(names[i], column_name(source, column), FNM_CASEFOLD) == 0)
            return *names[i] || column == 0;
    return false;
}

static bool is_spacer(const table *source, int column)
{
    for (int row = source->has_header ? -1 : 0; row < source->rows; row++)
        if (*table_cell(source, row, column))
            return false;
    return true;
}

static exit_status choose_all(point_table *points)
{
    const table *source = &points->source;
    for (int column = 0; column < source->columns; column++)
        if (!is_about_rows(source, column) && !is_spacer(source, column))
            points->columns[points->dim++] = column;
    if (points->dim == 0)
        return refuse("%s has only columns that name or class its rows; choose with --columns",
                      source->path);
    return DONE;
}

/* Names such as 2019 pass for data, until the user asks for them. */
static bool first_row_has_names(const table *source, const grid *names)
{
    bool all_are_positions = true;
    for (int i = 0; i < names->rows[0].written; i++) {
        const char *name = grid_cell(names, 0, i);
        int column = 0;
        while (column < source->columns && strcasecmp(table_cell(source, 0, column), name) != 0)
            column++;
        if (column == source->columns)
            return false;
        all_are_positions &= parse_position(name, source->columns) >= 0;
    }
    return !all_are_positions;
}

static exit_status choose_listed(point_table *points, const grid *names)
{
    if (names->row_count != 1)
        return refuse("--columns takes names between commas");
    table *source = &points->source;
    if (!source->has_header && source->rows > 1 && first_row_has_names(source, names))
        make_first_row_the_header(source);
    for (int i = 0; i < names->rows[0].written; i++) {
        int column = 0;
        TRY(locate_column(&points->source, grid_cell(names, 0, i), &column));
        for (int d = 0; d < points->dim; d++)
            if (points->columns[d] == column)
                return refuse("--columns names '%s' twice", grid_cell(names, 0, i));
        points->columns[points->dim++] = column;
    }
    return DONE;
}

static exit_status choose_columns(const char *names, point_table *points)
{
    points->columns = allocate((size_t)points->source.columns, sizeof *points->columns);
    if (!names)
        return choose_all(points);
    grid listed = split_into_grid(names, strlen(names), ','); /* so a name may be in quotes */
    const exit_status status = choose_listed(points, &listed);
    free_grid(&listed);
    return status;
}

exit_status read_point_table(const char *path, const char *names, point_table *points)
{
    *points = (point_table){.named = names != NULL};
    TRY(read_table(path, &points->source));
    return choose_columns(names, points);
}

exit_status parse_point_table(const char *path, const file_content *content, const char *names,
                              point_table *points)
{
    *points = (point_table){.named = names != NULL};
    TRY(parse_table(path, content, &points->source));
    return choose_columns(names, points);
}

void free_point_table(point_table *points)
{
    free_table(&points->source);
    free(points->columns);
}

exit_status point_coordinates(const point_table *points, double **values)
{
    const exit_status status =
        numbers_in_columns(&points->source, points->columns, points->dim, values);
    if (status != DONE && !points->named && points->dim > 1)
        complain("if that column is no coordinate, name those that are with --columns");
    return status;
}

char *coordinate_name(const point_table *points, int d)
{
    const char *name = column_name(&points->source, points->columns[d]);
    return *name ? format_text("%s", name) : format_text("%d", points->columns[d] + 1);
}
