#include "terrain.h"

#include <stdlib.h>
#include <string.h>

#include <throng/tours.h>

/* ---- Cities in the same place, which a tour may as well visit together. Left apart they would
 * fill each other's candidate lists. ---- */

static int compare_places(const throng_cities *cities, int a, int b)
{
    const double *left = cities->rows + (size_t)a * (size_t)cities->columns;
    const double *right = cities->rows + (size_t)b * (size_t)cities->columns;
    for (int i = 0; i < cities->columns; i++)
        if (left[i] != right[i])
            return left[i] > right[i] ? 1 : -1;
    return 0;
}

static int compare_cities(const void *a, const void *b, void *cities)
{
    const int order = compare_places(cities, *(const int *)a, *(const int *)b);
    return order ? order : *(const int *)a - *(const int *)b;
}

static bool is_an_end(mmas_ends ends, int city)
{
    return city == ends.first || city == ends.last;
}

/* Puts the cities of each place side by side in `members`, and returns the number of places.
 * `starts`, unless NULL, gets where each place begins, and then `count`. A fixed end stays alone.
 */
static int group_cities(throng_cities cities, int count, mmas_ends ends, int *members, int *starts)
{
    for (int city = 0; city < count; city++)
        members[city] = city;
    qsort_r(members, (size_t)count, sizeof *members, compare_cities, &cities);
    int places = 0;
    for (int i = 0; i < count; i++) {
        const bool begins = i == 0 || compare_places(&cities, members[i - 1], members[i]) != 0 ||
                            is_an_end(ends, members[i - 1]) || is_an_end(ends, members[i]);
        if (begins && starts)
            starts[places] = i;
        places += begins;
    }
    if (starts)
        starts[places] = count;
    return places;
}

/* ---- The terrain ---- */

enum { CITIES, ROUTE };

static throng_cities cities_in(const throng_shape *shape)
{
    const throng_data_array *data = shape->matrices;
    return (throng_cities){data[CITIES].values, data[CITIES].columns,
                           (throng_metric)data[ROUTE].values[THRONG_ROUTE_METRIC]};
}

static bool is_directed(throng_cities cities)
{
    for (int from = 0; cities.metric == THRONG_MATRIX && from < cities.columns; from++)
        for (int to = 0; to < from; to++)
            if (throng_distance(cities, from, to) != throng_distance(cities, to, from))
                return true;
    return false;
}

static int fixed_city(const throng_shape *shape, int position)
{
    return shape->lower[position] == shape->upper[position] ? (int)shape->lower[position] : -1;
}

/* No leg is longer. */
static double longest_leg(throng_cities cities, int count)
{
    const int rows = cities.metric == THRONG_MATRIX ? count : 1;
    double longest = 0;
    for (int from = 0; from < rows; from++)
        for (int to = 0; to < count; to++)
            longest = fmax(longest, throng_distance(cities, from, to));
    return 2 * longest;
}

/* As cities, not yet as nodes. */
static mmas_ends ends_of(const throng_shape *shape)
{
    const bool is_open = shape->constants[MMAS_IS_OPEN];
    const int first = fixed_city(shape, 0);
    return (mmas_ends){first < 0 && !is_open ? 0 : first,
                       is_open ? fixed_city(shape, shape->dim - 1) : -1,
                       is_open ? -3 * longest_leg(cities_in(shape), shape->dim) : 0};
}

/* By a user's own matrix, a second call at a place may be a short cut. */
bool mmas_survey(throng_shape *shape, bool merges)
{
    const throng_cities cities = cities_in(shape);
    const double *route = shape->matrices[ROUTE].values;
    int *constants = shape->constants;
    constants[MMAS_METRIC] = (int)cities.metric;
    constants[MMAS_IS_OPEN] = route[THRONG_ROUTE_IS_OPEN] != 0;
    constants[MMAS_IS_DIRECTED] = is_directed(cities);
    constants[MMAS_PLACES] = shape->dim;
    if (merges && route[THRONG_ROUTE_IS_GEOMETRIC] != 0) {
        int *members = calloc((size_t)shape->dim, sizeof *members);
        if (!members)
            return false;
        constants[MMAS_PLACES] = group_cities(cities, shape->dim, ends_of(shape), members, NULL);
        free(members);
    }
    constants[MMAS_COLUMNS] =
        cities.metric == THRONG_MATRIX ? constants[MMAS_PLACES] : cities.columns;
    return true;
}

mmas_layout mmas_layout_for(const throng_shape *shape)
{
    const int *constants = shape->constants;
    return mmas_layout_of(shape->dim, constants[MMAS_PLACES],
                          constants[MMAS_PLACES] + constants[MMAS_IS_OPEN], constants[MMAS_WIDTH],
                          constants[MMAS_COLUMNS]);
}

/* Gives each place the row of its first city. */
static void merge_cities(const throng_shape *shape, mmas_ends *ends, char *bytes)
{
    const throng_cities cities = cities_in(shape);
    const mmas_layout layout = mmas_layout_for(shape);
    double *rows = (double *)(bytes + layout.rows);
    int *members = (int *)(bytes + layout.members);
    int *starts = (int *)(bytes + layout.starts);
    int *place_of = memset(bytes + layout.places, -1, layout.size - layout.places);
    const int places = group_cities(cities, shape->dim, *ends, members, starts);
    for (int place = 0; place < places; place++) {
        const int city = members[starts[place]];
        place_of[city] = place;
        for (int i = 0; i < shape->constants[MMAS_COLUMNS]; i++)
            *rows++ = cities.rows[city * cities.columns +
                                  (cities.metric == THRONG_MATRIX ? members[starts[i]] : i)];
    }
    ends->first = ends->first < 0 ? -1 : place_of[ends->first];
    ends->last = ends->last < 0 ? -1 : place_of[ends->last];
}

/* A little is added to each length, so that a city in the same place is only strongly favoured.
 * The gap is as far as the farthest candidate on a road, except from a fixed end. */
static void fill_trails(const mmas_edge *edges, int width, int gap, double no_road, double beta,
                        mmas_trail *trails)
{
    double farthest = 0;
    for (int k = 0; k < width && edges[k].length < no_road; k++)
        farthest = fmax(0, edges[k].length);
    const double little = farthest > 0 ? farthest / 100 : 1;
    double lengths[MMAS_WIDEST];
    double shortest = INFINITY;
    for (int k = 0; k < width; k++) {
        const bool is_free_end = edges[k].to == gap && edges[k].length == 0;
        lengths[k] = little + (is_free_end ? farthest : fmax(0, edges[k].length));
        shortest = fmin(shortest, lengths[k]);
    }
    for (int k = 0; k < width; k++)
        trails[k] = (mmas_trail){1, (float)pow(shortest / lengths[k], beta)};
}

mmas_graph mmas_graph_in(const throng_shape *shape, const char *terrain)
{
    const int *constants = shape->constants;
    const double *rows = (const double *)(terrain + mmas_layout_for(shape).rows);
    return (mmas_graph){.cities = {rows, constants[MMAS_COLUMNS], cities_in(shape).metric},
                        .nodes = constants[MMAS_PLACES] + constants[MMAS_IS_OPEN],
                        .is_open = constants[MMAS_IS_OPEN],
                        .is_directed = constants[MMAS_IS_DIRECTED],
                        .ends = *(const mmas_ends *)terrain};
}

double *mmas_list_cities(const throng_shape *shape, const char *terrain, int place, double *cities)
{
    if (shape->constants[MMAS_PLACES] == shape->dim) {
        *cities = place;
        return cities + 1;
    }
    const mmas_layout layout = mmas_layout_for(shape);
    const int *starts = (const int *)(terrain + layout.starts);
    for (int member = starts[place]; member < starts[place + 1]; member++)
        *cities++ = ((const int *)(terrain + layout.members))[member];
    return cities;
}

void mmas_fill_terrain(const throng_shape *shape, double beta, char *bytes)
{
    const int places = shape->constants[MMAS_PLACES];
    const int width = shape->constants[MMAS_WIDTH];
    const mmas_layout layout = mmas_layout_for(shape);
    mmas_ends *ends = (mmas_ends *)bytes;
    *ends = ends_of(shape);
    if (places < shape->dim)
        merge_cities(shape, ends, bytes);
    else
        memcpy(bytes + layout.rows, cities_in(shape).rows, layout.members - layout.rows);

    const mmas_graph graph = mmas_graph_in(shape, bytes);
    mmas_edge *edges = (mmas_edge *)(bytes + layout.edges);
    mmas_list_candidates(&graph, width, edges);
    for (int i = 0; i < graph.nodes * width; i += width)
        fill_trails(edges + i, width, places, throng_tour_no_road(shape->matrices), beta,
                    (mmas_trail *)(bytes + layout.trails) + i);
}
