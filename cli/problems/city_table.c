#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include <throng/support/table.h>

#include "../base/text.h"
#include "cities.h"

enum { MOST_AXES = 3 };

/* The first column that has one of these names, or -1. */
static int find_any(const throng_table *source, const char *const *names)
{
    int column = -1;
    for (; *names && column < 0; names++)
        column = throng_table_find(source, *names);
    return column;
}

static int find_term(const throng_table *source, customer_term term)
{
    static const char *const names[TERM_COUNT][4] = {
        [PROBABILITY] = {"probability", "presence", "p"},
        [DEADLINE] = {"deadline", "due"},
        [PENALTY] = {"penalty"}};
    return find_any(source, names[term]);
}

/* Also with a unit after it, as in "Latitude (deg)". */
static int find_angle(const throng_table *source, const char *const *names)
{
    for (; *names; names++)
        for (int column = 0; column < source->columns; column++) {
            const char *name = throng_table_cell(source, -1, column);
            if (strncasecmp(name, *names, strlen(*names)) == 0 &&
                !isalpha((unsigned char)name[strlen(*names)]))
                return column;
        }
    return -1;
}

static int find_latitude(const throng_table *source)
{
    return find_angle(source, (const char *[]){"latitude", "lat", NULL});
}

static int find_longitude(const throng_table *source)
{
    return find_angle(source, (const char *[]){"longitude", "lon", "lng", "long", NULL});
}

static bool holds_words(const throng_table *source, int column)
{
    for (int row = 0; row < source->rows; row++)
        if (throng_classify_cell(throng_table_cell(source, row, column)) == THRONG_CELL_NUMBER)
            return false;
    return *throng_table_cell(source, 0, column) != '\0';
}

static bool counts_rows(const throng_table *source, int column)
{
    double first = 0;
    double number = 0;
    for (int row = 0; row < source->rows; row++)
        if (!throng_parse_number(throng_table_cell(source, row, column), row ? &number : &first) ||
            (row ? number != first + row : first != 0 && first != 1))
            return false;
    return true;
}

static int find_names(const throng_table *source)
{
    int column = find_any(
        source, (const char *[]){"name", "city", "customer", "stop", "place", "label", NULL});
    for (int i = 0; column < 0 && i < source->columns; i++)
        column = holds_words(source, i) ? i : -1;
    return column >= 0 ? column : throng_table_find(source, "id");
}

/* ---- Coordinates ---- */

static bool choose_by_name(throng_table *points)
{
    const throng_table *source = points;
    int found[MOST_AXES] = {throng_table_find(source, "x"), throng_table_find(source, "y"),
                            throng_table_find(source, "z")};
    if (found[0] < 0 || found[1] < 0) {
        found[0] = find_latitude(source);
        found[1] = find_longitude(source);
        found[2] = -1;
    }
    if (found[0] < 0 || found[1] < 0)
        return false;
    points->dim = found[2] < 0 ? 2 : 3;
    memcpy(points->axes, found, (size_t)points->dim * sizeof *found);
    return true;
}

/* What is left once the names, the numbering and the customers' terms are set aside. */
static exit_status choose_the_rest(const arguments *args, throng_table *points)
{
    const throng_table *source = points;
    const int names = find_names(source);
    const int offered = points->dim;
    points->dim = 0;
    for (int i = 0; i < offered; i++) {
        const int column = points->axes[i];
        bool is_other = column == names || holds_words(source, column) ||
                        (column == 0 && offered > 2 && counts_rows(source, column));
        for (int term = 0; term < TERM_COUNT; term++)
            is_other |= column == find_term(source, (customer_term)term);
        if (!is_other)
            points->axes[points->dim++] = column;
    }
    const bool may_be_square = source->rows == points->dim && !given(args, FLAG_METRIC);
    if (points->dim == 2 && !may_be_square)
        return DONE;
    return refuse("which columns of %s are the cities' coordinates? Call them x and y, or lat and "
                  "lon, or give --columns. A table of distances needs --metric matrix, and one of "
                  "flows needs --distances FILE",
                  source->path);
}

static bool put_in_order(throng_table *points, int first, int second)
{
    int *columns = points->axes;
    const bool has_both = points->dim == 2 && ((columns[0] == first && columns[1] == second) ||
                                               (columns[0] == second && columns[1] == first));
    if (has_both) {
        columns[0] = first;
        columns[1] = second;
    }
    return has_both;
}

/* The latitude comes first, whichever order the table has. On a map it is y. */
static void choose_metric(const arguments *args, throng_table *points, city_list *cities)
{
    const throng_table *source = points;
    const bool in_degrees = put_in_order(points, find_latitude(source), find_longitude(source));
    cities->metric = given(args, FLAG_METRIC) ? given(args, FLAG_METRIC)
                     : in_degrees             ? "great-circle"
                                              : "euclidean";
    if (strcasecmp(cities->metric, "great-circle") == 0)
        put_in_order(points, throng_table_find(source, "y"), throng_table_find(source, "x"));
    cities->reading = format_text("%s, from the columns", cities->metric);
    for (int d = 0; d < points->dim; d++) {
        char *name = allocated(throng_table_title(points, points->axes[d]));
        char *so_far = cities->reading;
        cities->reading = format_text("%s%s %s", so_far, d ? "," : "", name);
        free(so_far);
        free(name);
    }
}

/* ---- The rest of a row ---- */

static exit_status take_names(const throng_table *source, city_list *cities)
{
    const int column = find_names(source);
    TRY(from_library(throng_labels_create(source->rows, &cities->labels)));
    for (int row = 0; column >= 0 && row < source->rows; row++)
        if (*throng_table_cell(source, row, column))
            TRY(from_library(
                throng_labels_set(&cities->labels, row, throng_table_cell(source, row, column))));
    return DONE;
}

static exit_status take_terms(const arguments *args, const throng_table *source, city_list *cities)
{
    if (!given(args, FLAG_DEADLINES))
        return find_term(source, DEADLINE) < 0 || given(args, FLAG_COLUMNS) ||
                       is_subcommand(args, "plot")
                   ? DONE
                   : refuse("%s has deadlines: honour them with --deadlines fixed or proportional, "
                            "or pass them over by naming the coordinates with --columns",
                            source->path);
    for (int term = 0; term < TERM_COUNT; term++) {
        const int column = find_term(source, (customer_term)term);
        if (column >= 0)
            cities->terms[term] = allocate((size_t)source->rows, sizeof(double));
        for (int row = 0; column >= 0 && row < source->rows; row++)
            TRY(from_library(
                throng_table_number_or_nan(source, row, column, &cities->terms[term][row])));
    }
    return DONE;
}

static exit_status take_points(const arguments *args, throng_table *points, city_list *cities)
{
    if (!points->axes_are_named && !choose_by_name(points))
        TRY(choose_the_rest(args, points));
    points->axes_are_named = true;
    choose_metric(args, points, cities);
    cities->count = points->rows;
    cities->columns = points->dim;
    TRY(from_library(throng_table_points(points, &cities->rows)));
    TRY(take_names(points, cities));
    return take_terms(args, points, cities);
}

static exit_status read_distances(const arguments *args, const throng_file *content,
                                  city_list *cities)
{
    if (given(args, FLAG_COLUMNS))
        return refuse("a matrix has no --columns to choose");
    throng_matrix square;
    const exit_status status =
        from_library(throng_matrix_parse(content, THRONG_EMPTY_IS_MIRRORED, &square));
    *cities =
        (city_list){square.size, square.size, square.values, "matrix", square.labels, {0}, NULL};
    return status;
}

exit_status read_city_table(const arguments *args, const char *path, const throng_file *content,
                            city_list *cities)
{
    (void)path;
    *cities = (city_list){0};
    if (given(args, FLAG_METRIC) && strcasecmp(given(args, FLAG_METRIC), "matrix") == 0)
        return read_distances(args, content, cities);
    throng_table *points;
    exit_status status = from_library(throng_table_parse(content, &points));
    if (status == DONE)
        status = from_library(throng_table_choose(points, given(args, FLAG_COLUMNS)));
    if (status == DONE)
        status = take_points(args, points, cities);
    throng_table_free(points);
    return status;
}

void free_cities(city_list *cities)
{
    free(cities->rows);
    free(cities->reading);
    throng_labels_free(&cities->labels);
    for (int term = 0; term < TERM_COUNT; term++)
        free(cities->terms[term]);
}
