#include "tour.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

THRONG_EMBED(tsp_kernel_text, "problems/tsp/tsp_kernel.h");
THRONG_EMBED(roads_kernel_text, "problems/tsp/roads_kernel.h");

enum { LARGEST_TABULATED_GLOBE = 2048 };

typedef struct named_metric {
    const char *name;
    throng_metric metric;
    int columns; /* 0 for either 2 or 3 */
} named_metric;

static const named_metric metrics[] = {{"matrix", THRONG_MATRIX, 0},
                                       {"euclidean", THRONG_EUCLIDEAN, 0},
                                       {"manhattan", THRONG_MANHATTAN, 0},
                                       {"maximum", THRONG_MAXIMUM, 0},
                                       {"great-circle", THRONG_GREAT_CIRCLE, 2},
                                       {"EUC_2D", THRONG_EUC, 2},
                                       {"EUC_3D", THRONG_EUC, 3},
                                       {"MAN_2D", THRONG_MAN, 2},
                                       {"MAN_3D", THRONG_MAN, 3},
                                       {"MAX_2D", THRONG_MAX, 2},
                                       {"MAX_3D", THRONG_MAX, 3},
                                       {"CEIL_2D", THRONG_CEIL, 2},
                                       {"ATT", THRONG_ATT, 2},
                                       {"GEO", THRONG_GEO, 2},
                                       {"XRAY1", THRONG_XRAY1, 3},
                                       {"XRAY2", THRONG_XRAY2, 3},
                                       {0}};

static bool is_on_a_globe(throng_metric metric)
{
    return metric == THRONG_GREAT_CIRCLE || metric == THRONG_GEO;
}

/* ---- The type ---- */

static throng_status check_ends(const throng_problem *problem, const double *order)
{
    const double *lower = throng_problem_lower(problem);
    const double *upper = throng_problem_upper(problem);
    const int ends[] = {0, throng_problem_dim(problem) - 1};
    for (const int *at = ends; at < ends + 2; at++)
        if (order[*at] < lower[*at] || order[*at] > upper[*at])
            return fail_input("the tour must %s with city %.0f, not with city %.0f",
                              *at ? "end" : "begin", lower[*at] + 1, order[*at] + 1);
    return THRONG_OK;
}

static const char *get_option(const throng_problem *tour, const char *name)
{
    const tour_details *details = throng_problem_details(tour);
    if (throng_same_name(name, "open"))
        return details->is_open ? "on" : "off";
    return throng_same_name(name, "distances") && *details->reading ? details->reading : NULL;
}

static const throng_problem_type tour_type = {
    .size = sizeof tour_type,
    .name = "tour",
    .noun = "a tour",
    .plural = "tours",
    .space = THRONG_PERMUTATIONS,
    .item = "position",
    .place = "city",
    .owns_objective = true,
    .owns_variables = true,
    .owns_direction = true,
    .needs_f64 = true,
    .check_point = check_ends,
    .get = get_option,
    .parse_solution = parse_tour,
    .free_details = free,
    .read_solution_file = read_tour,
    .write_solution_file = write_tour,
    .solution_files = (const char *const[]){"solution.tour", "route.csv", NULL},
    .violation_counts = "of the roads that are absent"};

const throng_problem_type *throng_tour_type(void)
{
    return &tour_type;
}

/* ---- Checks ---- */

static throng_status find_metric(const char *name, int n, int columns, throng_metric *metric)
{
    const named_metric *found = metrics;
    while (found->name && !throng_same_name(found->name, name))
        found++;
    if (!found->name) {
        throng_set_error(THRONG_ERROR_INPUT, "there is no metric '%s'; known:", name);
        for (found = metrics; found->name; found++)
            throng_set_error(THRONG_ERROR_INPUT, "%s%s %s", throng_last_error(),
                             found > metrics ? "," : "", found->name);
        return THRONG_ERROR_INPUT;
    }
    *metric = found->metric;
    if (*metric == THRONG_MATRIX)
        return columns == n ? THRONG_OK
                            : fail_input("a matrix of %d rows cannot have %d columns", n, columns);
    if (found->columns ? columns != found->columns : columns != 2 && columns != 3)
        return fail_input("the metric %s takes %s coordinates, not %d", found->name,
                          found->columns ? throng_spell(found->columns).text : "2 or 3", columns);
    return THRONG_OK;
}

static throng_status check_matrix(const double *values, int n)
{
    for (int i = 0; i < n * n; i++)
        if (i / n != i % n && values[i] < 0)
            return fail_input("the distance from city %d to city %d must be 0 or more, not %g",
                              i / n + 1, i % n + 1, values[i]);
    return THRONG_OK;
}

static throng_status check_coordinates(throng_cities given, int n)
{
    for (int i = 0; i < n * given.columns; i++) {
        const bool is_angle = given.metric == THRONG_GREAT_CIRCLE;
        const double limit = !is_angle ? 1e150 : i % 2 ? 360 : 90;
        if (!(fabs(given.rows[i]) <= limit))
            return fail_input("city %d: a %s must lie within +-%g, unlike %g",
                              i / given.columns + 1,
                              !is_angle ? "coordinate"
                              : i % 2   ? "longitude"
                                        : "latitude",
                              limit, given.rows[i]);
    }
    return THRONG_OK;
}

/* ---- The data ---- */

/* TSPLIB writes degrees and minutes as DDD.MM. */
static double degrees_of(throng_metric metric, double coordinate)
{
    const double whole = trunc(coordinate);
    return metric == THRONG_GEO ? whole + 5 * (coordinate - whole) / 3 : coordinate;
}

static void put_on_globe(throng_cities given, int n, double *vectors)
{
    const double pi = given.metric == THRONG_GEO ? 3.141592 : M_PI; /* the optima depend on it */
    for (const double *row = given.rows; row < given.rows + 2 * n; row += 2) {
        const double latitude = pi * degrees_of(given.metric, row[0]) / 180;
        const double longitude = pi * degrees_of(given.metric, row[1]) / 180;
        *vectors++ = cos(latitude) * cos(longitude);
        *vectors++ = cos(latitude) * sin(longitude);
        *vectors++ = sin(latitude);
    }
}

static double *route_of(const throng_problem *tour)
{
    return (double *)throng_problem_data(tour)[1].values;
}

static throng_status add_cities(throng_problem *problem, throng_cities cities, double no_road)
{
    const double route[] = {
        [THRONG_ROUTE_METRIC] = cities.metric, [THRONG_ROUTE_NO_ROAD] = no_road};
    const int lacks_roads = no_road < INFINITY;
    TRY(lacks_roads ? throng_problem_set_constraints(problem, 1, 0) : THRONG_OK);
    TRY(throng_problem_add_data(problem, "cities", cities.rows, throng_problem_dim(problem),
                                cities.columns));
    return throng_problem_add_data(problem, "route", route, 1, THRONG_ROUTE_FIELDS + lacks_roads);
}

/* This also clears the filler from a matrix's diagonal. */
static throng_status add_as_matrix(throng_problem *problem, throng_cities cities,
                                   bool may_lack_roads)
{
    const int n = throng_problem_dim(problem);
    double *matrix = malloc((size_t)n * (size_t)n * sizeof *matrix);
    if (!matrix)
        return fail_memory();
    for (int i = 0; i < n * n; i++)
        matrix[i] = i / n == i % n ? 0 : throng_distance(cities, i / n, i % n);
    const double no_road = may_lack_roads ? mark_absent_roads(matrix, n) : INFINITY;
    const throng_status status =
        add_cities(problem, (throng_cities){matrix, n, THRONG_MATRIX}, no_road);
    free(matrix);
    return status;
}

/* An arcsine takes ten times as long as looking it up. */
static throng_status add_globe(throng_problem *problem, throng_cities given)
{
    double *vectors = calloc((size_t)throng_problem_dim(problem), 3 * sizeof *vectors);
    if (!vectors)
        return fail_memory();
    put_on_globe(given, throng_problem_dim(problem), vectors);
    const throng_cities cities = {vectors, 3, given.metric};
    const throng_status status = throng_problem_dim(problem) <= LARGEST_TABULATED_GLOBE
                                     ? add_as_matrix(problem, cities, false)
                                     : add_cities(problem, cities, INFINITY);
    free(vectors);
    return status;
}

static throng_status become_tour(throng_problem *problem, throng_cities drawn)
{
    const int count = drawn.metric == THRONG_MATRIX ? 0 : 2 * throng_problem_dim(problem);
    tour_details *details = calloc(1, sizeof *details + (size_t)count * sizeof *details->map);
    if (!details)
        return fail_memory();
    details->has_map = count > 0;
    const int swapped = is_on_a_globe(drawn.metric);
    for (int i = 0; i < count; i++)
        details->map[i] =
            degrees_of(drawn.metric, drawn.rows[i / 2 * drawn.columns + ((i % 2) ^ swapped)]);
    return throng_problem_set_type(problem, &tour_type, details);
}

static throng_status make_tour(throng_problem *problem, throng_cities given, const double *map,
                               bool may_lack_roads)
{
    TRY(given.metric == THRONG_MATRIX ? add_as_matrix(problem, given, may_lack_roads)
        : is_on_a_globe(given.metric) ? add_globe(problem, given)
                                      : add_cities(problem, given, INFINITY));
    TRY(become_tour(problem, map ? (throng_cities){map, 2, THRONG_EUCLIDEAN} : given));
    route_of(problem)[THRONG_ROUTE_IS_GEOMETRIC] = given.metric != THRONG_MATRIX;
    if (throng_tour_no_road(throng_problem_data(problem)) < INFINITY)
        return throng_problem_set_entry(
            problem, &(throng_source){"roads_kernel.h", roads_kernel_text}, "road_length");
    return throng_problem_set_entry(problem, &(throng_source){"tsp_kernel.h", tsp_kernel_text},
                                    "tour_length");
}

/* Release 0.1.0 knew no absent roads, and took their stand-ins as lengths. */
static throng_status add_earlier_form(throng_problem *tour, throng_cities given, const double *map)
{
    const int n = throng_problem_dim(tour);
    if (throng_tour_no_road(throng_problem_data(tour)) == INFINITY)
        return THRONG_OK;
    for (int i = 0; i < n * n; i++)
        if (i / n != i % n && !(given.rows[i] <= LONGEST_ROAD))
            return THRONG_OK;
    throng_problem *earlier = NULL;
    TRY(throng_problem_create(throng_problem_context(tour), n, &earlier));
    throng_problem_set_earlier(tour, earlier);
    return make_tour(earlier, given, map, false);
}

throng_status create_mapped_tour(throng_context *context, int n, const double *rows, int columns,
                                 const char *metric, const double *map, throng_problem **problem)
{
    if (problem)
        *problem = NULL;
    if (!context || !rows || !metric || !problem)
        return fail_null();
    throng_cities given = {rows, columns, THRONG_MATRIX};
    TRY(find_metric(metric, n, columns, &given.metric));
    const bool is_matrix = given.metric == THRONG_MATRIX;
    const int most = is_matrix ? MAX_MATRIX_CITIES : MAX_CITIES;
    if (n < 1 || n > most)
        return fail_input("a tour from %s must have 1 to %d cities, not %d",
                          is_matrix ? "a matrix" : "coordinates", most, n);
    TRY(is_matrix ? check_matrix(rows, n) : check_coordinates(given, n));
    TRY(throng_problem_create(context, n, problem));
    TRY(throng_problem_keep_if(make_tour(*problem, given, map, true), problem));
    return throng_problem_keep_if(add_earlier_form(*problem, given, map), problem);
}

throng_status throng_problem_create_tour(throng_context *context, int n, const double *rows,
                                         int columns, const char *metric, throng_problem **problem)
{
    return create_mapped_tour(context, n, rows, columns, metric, NULL, problem);
}

const double *throng_problem_map(const throng_problem *problem)
{
    const bool is_route =
        problem && throng_is_among(throng_problem_kind(problem), "tour|deadlines");
    const tour_details *details = is_route ? throng_problem_details(problem) : NULL;
    return details && details->has_map ? details->map : NULL;
}

throng_status throng_tour_derive(const throng_problem *tour, const throng_problem_type *type,
                                 throng_problem **problem)
{
    const int n = throng_problem_dim(tour);
    const tour_details *details = throng_problem_details(tour);
    const size_t size = sizeof *details + (details->has_map ? 2 * (size_t)n * sizeof(double) : 0);
    TRY(throng_problem_create(throng_problem_context(tour), n, problem));
    if (throng_tour_no_road(throng_problem_data(tour)) < INFINITY)
        TRY(throng_problem_keep_if(throng_problem_set_constraints(*problem, 1, 0), problem));
    void *copy = malloc(size);
    throng_status status =
        copy ? throng_problem_set_type(*problem, type, memcpy(copy, details, size)) : fail_memory();
    if (status == THRONG_OK)
        status = throng_problem_set_labels(*problem, NULL, throng_problem_places(tour));
    return throng_problem_keep_if(status, problem);
}

throng_cities throng_tour_cities(const throng_problem *tour)
{
    const throng_data_array *data = throng_problem_data(tour);
    return (throng_cities){data[0].values, data[0].columns,
                           (throng_metric)route_of(tour)[THRONG_ROUTE_METRIC]};
}

/* ---- Ends ---- */

int throng_tour_is_open(const throng_problem *tour)
{
    return route_of(tour)[THRONG_ROUTE_IS_OPEN] != 0;
}

static throng_status fix_position(throng_problem *problem, int position, int city)
{
    const bool is_free = city == THRONG_ANY_CITY;
    return throng_problem_replace_range(problem, position, is_free ? 0 : city,
                                        is_free ? throng_problem_dim(problem) - 1 : city);
}

static throng_status fix_ends(throng_problem *problem, int first, int last)
{
    const int n = throng_problem_dim(problem);
    const bool returns = n == 1 || (first == last && first != THRONG_ANY_CITY);
    TRY(fix_position(problem, n - 1, returns ? THRONG_ANY_CITY : last));
    TRY(fix_position(problem, 0, first));
    route_of(problem)[THRONG_ROUTE_IS_OPEN] = !returns;
    ((tour_details *)throng_problem_details(problem))->is_open =
        first != last || first == THRONG_ANY_CITY;
    return THRONG_OK;
}

throng_status throng_problem_set_ends(throng_problem *problem, int first, int last)
{
    if (!problem)
        return fail_null();
    if (!throng_problem_has_type(problem, &tour_type))
        return fail_input("only a plain tour has ends to set");
    const int n = throng_problem_dim(problem);
    if (first < THRONG_ANY_CITY || first >= n || last < THRONG_ANY_CITY || last >= n)
        return fail_input("the ends must be cities from 0 to %d, or THRONG_ANY_CITY; not %d and %d",
                          n - 1, first, last);
    TRY(fix_ends(problem, first, last));
    throng_problem *earlier = throng_problem_earlier(problem);
    return earlier ? fix_ends(earlier, first, last) : THRONG_OK;
}
