/* Cities from a table of their coordinates or distances. The rules are in docs/routing.md. */
#include <stdlib.h>
#include <string.h>

#include "tour.h"

#define LATITUDES "latitude|lat"
#define LONGITUDES "longitude|lon|lng|long"

enum { ABSENT = -1, SEVERAL = -2 };

/* The whole word needs nothing to set it apart, as in DECIMALLATITUDE. */
static bool names_angle(const throng_table *source, int column, const char *names)
{
    char whole[16] = "";
    memcpy(whole, names, strcspn(names, "|"));
    return throng_table_has_word(source, column, names) ||
           throng_has_ending(throng_table_cell(source, -1, column), whole);
}

/* The first column whose name begins with one, as "Latitude (deg)" does; or else the only one that
 * has it as a word, as store_lat has. */
static int find_angle(const throng_table *source, const char *names)
{
    int found = throng_table_find(source, names);
    if (found >= 0)
        return found;
    for (int column = 0; column < source->columns; column++) {
        if (!names_angle(source, column, names))
            continue;
        char first[16] = "";
        if (sscanf(throng_table_cell(source, -1, column), "%15[^ (,[.]", first) == 1 &&
            throng_is_among(first, names))
            return column;
        found = found == ABSENT ? column : SEVERAL;
    }
    return found;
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
    int column = throng_table_find(source, "name|city|customer|stop|place|label");
    for (int i = 0; column < 0 && i < source->columns; i++)
        column = holds_words(source, i) ? i : -1;
    return column >= 0 ? column : throng_table_find(source, "id");
}

/* ---- Coordinates ---- */

static bool choose_by_name(throng_table *source)
{
    int found[] = {throng_table_find(source, "x"), throng_table_find(source, "y"),
                   throng_table_find(source, "z")};
    if (found[0] < 0 || found[1] < 0) {
        found[0] = find_angle(source, LATITUDES);
        found[1] = find_angle(source, LONGITUDES);
        found[2] = -1;
    }
    if (found[0] < 0 || found[1] < 0)
        return false;
    source->dim = found[2] < 0 ? 2 : 3;
    memcpy(source->axes, found, (size_t)source->dim * sizeof *found);
    return true;
}

/* What is left once the names, the numbering and the customers' terms are set aside. */
static throng_status choose_the_rest(throng_table *source, bool has_metric)
{
    const int names = find_names(source);
    const int offered = source->dim;
    source->dim = 0;
    for (int i = 0; i < offered; i++) {
        const int column = source->axes[i];
        const bool is_other = column == names || holds_words(source, column) ||
                              (column == 0 && offered > 2 && counts_rows(source, column)) ||
                              column == throng_table_find(source, THRONG_PROBABILITY_COLUMN) ||
                              column == throng_table_find(source, THRONG_DEADLINE_COLUMN) ||
                              column == throng_table_find(source, THRONG_PENALTY_COLUMN);
        if (!is_other)
            source->axes[source->dim++] = column;
    }
    const bool may_be_square = source->rows == source->dim && !has_metric;
    if (source->dim == 2 && !may_be_square)
        return THRONG_OK;
    return fail_input("which columns of %s are the cities' coordinates? Call them x and y, or lat "
                      "and lon, or give --columns. A table of distances needs --metric matrix, and "
                      "one of flows needs --distances FILE",
                      source->path);
}

static bool put_in_order(throng_table *source, int first, int second)
{
    int *axes = source->axes;
    const bool has_both = source->dim == 2 && ((axes[0] == first && axes[1] == second) ||
                                               (axes[0] == second && axes[1] == first));
    if (has_both) {
        axes[0] = first;
        axes[1] = second;
    }
    return has_both;
}

/* The latitude comes first, whichever order the table has. On a map it is y. */
static const char *choose_metric(throng_table *source, const char *given)
{
    const int *axes = source->axes;
    bool in_degrees = false;
    for (int i = 0; source->dim == 2 && !in_degrees && i < 2; i++)
        in_degrees = names_angle(source, axes[i], LATITUDES) &&
                     names_angle(source, axes[1 - i], LONGITUDES) &&
                     put_in_order(source, axes[i], axes[1 - i]);
    const char *metric = given ? given : in_degrees ? "great-circle" : "euclidean";
    if (throng_same_name(metric, "great-circle"))
        put_in_order(source, throng_table_find(source, "y"), throng_table_find(source, "x"));
    return metric;
}

/* ---- The tour ---- */

static void note_reading(const throng_table *source, const char *metric, tour_details *details)
{
    char *text = details->reading;
    snprintf(text, sizeof details->reading, "%s, from the columns", metric);
    for (int d = 0; d < source->dim; d++) {
        const char *name = throng_table_cell(source, -1, source->axes[d]);
        snprintf(text + strlen(text), sizeof details->reading - strlen(text), "%s %s", d ? "," : "",
                 *name ? name : throng_spell(source->axes[d] + 1).text);
    }
}

static throng_status name_cities(const throng_table *source, throng_problem *tour)
{
    const int column = find_names(source);
    if (column < 0)
        return THRONG_OK;
    throng_labels names;
    throng_status status = throng_labels_create(source->rows, &names);
    for (int row = 0; status == THRONG_OK && row < source->rows; row++)
        if (*throng_table_cell(source, row, column))
            status = throng_labels_set(&names, row, throng_table_cell(source, row, column));
    if (status == THRONG_OK)
        status = throng_problem_set_labels(tour, NULL, &names);
    throng_labels_free(&names);
    return status;
}

static throng_status create_from_axes(throng_context *context, const throng_table *source,
                                      const char *metric, throng_problem **tour)
{
    double *rows = NULL;
    throng_status status = throng_table_points(source, &rows);
    if (status == THRONG_OK)
        status = throng_problem_create_tour(context, source->rows, rows, source->dim, metric, tour);
    free(rows);
    return status;
}

/* Release 0.1.0 saw no angle in a name such as store_lat, so it left the columns in their order.
 * What it could not take that way has no checkpoints. */
static void add_earlier_form(const throng_input *input, throng_table *source, bool were_swapped,
                             throng_problem *tour)
{
    const char *metric = throng_input_option(input, "metric");
    const int *axes = source->axes;
    const bool are_plain = axes[0] == throng_table_find(source, LATITUDES) &&
                           axes[1] == throng_table_find(source, LONGITUDES);
    if (are_plain || !names_angle(source, axes[0], LATITUDES) || (metric && !were_swapped))
        return;
    if (were_swapped)
        put_in_order(source, axes[1], axes[0]);
    throng_problem *earlier = NULL;
    create_from_axes(input->context, source, metric ? metric : "euclidean", &earlier);
    throng_problem_set_earlier(tour, earlier);
}

static throng_status take_points(const throng_input *input, throng_table *source,
                                 throng_problem **tour)
{
    const char *metric = throng_input_option(input, "metric");
    TRY(throng_table_choose(source, throng_input_option(input, "columns")));
    const int first_named = source->axes_are_named ? source->axes[0] : ABSENT;
    if (!source->axes_are_named && !choose_by_name(source))
        TRY(choose_the_rest(source, metric != NULL));
    source->axes_are_named = true;
    metric = choose_metric(source, metric);
    TRY(create_from_axes(input->context, source, metric, tour));
    note_reading(source, metric, throng_problem_details(*tour));
    const int *axes = source->axes;
    add_earlier_form(input, source, first_named >= 0 ? axes[0] != first_named : axes[0] > axes[1],
                     *tour);
    return name_cities(source, *tour);
}

throng_status read_city_table(throng_input *input, throng_table **cities, throng_problem **problem)
{
    const throng_file *file = NULL;
    TRY(throng_input_file(input, NULL, &file));
    const char *metric = throng_input_option(input, "metric");
    if (!metric || !throng_same_name(metric, "matrix")) {
        TRY(throng_table_parse(file, cities));
        return take_points(input, *cities, problem);
    }
    if (throng_input_option(input, "columns"))
        return fail_input("a matrix has no --columns to choose");
    throng_matrix square;
    throng_status status = throng_matrix_parse(file, THRONG_EMPTY_IS_INFINITE, &square);
    if (status == THRONG_OK)
        status = throng_problem_create_tour(input->context, square.size, square.values, square.size,
                                            metric, problem);
    if (status == THRONG_OK)
        status = throng_problem_set_labels(*problem, NULL, &square.labels);
    throng_matrix_free(&square);
    return status;
}
