/* The nearest cities alone would never lead out of a cluster. So up to half of a list is spread
 * out: each is the nearest city that lies no nearer to an earlier one than to the list's own. The
 * nearest fill the rest.
 *
 * Coordinates are searched in a k-d tree, by straight lines whatever the metric.
 */
#include <stdlib.h>

#include "terrain.h"

enum { AXES = 3, LEAF = 16 };

typedef struct box {
    double lower[AXES], upper[AXES];
} box;

/* Node i has the children 2i and 2i + 1, which halve its stretch of `members`. */
typedef struct city_tree {
    throng_cities cities;
    int count;
    int *members;
    box *boxes; /* without them, all cities are one leaf */
} city_tree;

static double coordinate(const city_tree *tree, int city, int axis)
{
    const throng_cities cities = tree->cities;
    return axis < cities.columns ? cities.rows[city * cities.columns + axis] : 0;
}

/* ---- Building ---- */

typedef struct sort_key {
    const city_tree *tree;
    int axis;
} sort_key;

static int compare_along(const void *a, const void *b, void *subject)
{
    const sort_key *key = subject;
    const double left = coordinate(key->tree, *(const int *)a, key->axis);
    const double right = coordinate(key->tree, *(const int *)b, key->axis);
    return left != right ? (left > right) - (left < right) : *(const int *)a - *(const int *)b;
}

static void build(city_tree *tree, int node, int first, int count) /* NOLINT(misc-no-recursion) */
{
    box *own = &tree->boxes[node];
    sort_key widest = {tree, 0};
    for (int axis = 0; axis < AXES; axis++) {
        own->lower[axis] = INFINITY;
        own->upper[axis] = -INFINITY;
        for (int i = first; i < first + count; i++) {
            own->lower[axis] = fmin(own->lower[axis], coordinate(tree, tree->members[i], axis));
            own->upper[axis] = fmax(own->upper[axis], coordinate(tree, tree->members[i], axis));
        }
        if (own->upper[axis] - own->lower[axis] > own->upper[widest.axis] - own->lower[widest.axis])
            widest.axis = axis;
    }
    if (count <= LEAF)
        return;
    qsort_r(tree->members + first, (size_t)count, sizeof(int), compare_along, &widest);
    build(tree, 2 * node, first, count / 2);
    build(tree, 2 * node + 1, first + count / 2, count - count / 2);
}

/* ---- One search ---- */

typedef struct query {
    const city_tree *tree;
    int city;
    const mmas_edge *listed;
    int listed_count;
    bool spreads;
    int found;
    double least;
} query;

/* For coordinates, squared. */
static double remoteness(const city_tree *tree, int from, int to)
{
    if (tree->cities.metric == THRONG_MATRIX)
        return throng_distance(tree->cities, from, to);
    double square = 0;
    for (int axis = 0; axis < tree->cities.columns; axis++) {
        const double apart = coordinate(tree, from, axis) - coordinate(tree, to, axis);
        square += apart * apart;
    }
    return square;
}

static void consider(query *asked, int other)
{
    const double own = remoteness(asked->tree, asked->city, other);
    if (own >= asked->least || other == asked->city || (asked->spreads && own == 0))
        return;
    for (const mmas_edge *edge = asked->listed; edge < asked->listed + asked->listed_count; edge++)
        if (edge->to == other ||
            (asked->spreads && remoteness(asked->tree, edge->to, other) <= own))
            return;
    asked->found = other;
    asked->least = own;
}

/* Whether all of a box is at least as near to `rival` as to the city. */
static bool is_in_shadow(const query *asked, const box *region, int rival)
{
    double margin = 0;
    for (int axis = 0; axis < AXES; axis++) {
        const double own = coordinate(asked->tree, asked->city, axis);
        const double step = coordinate(asked->tree, rival, axis) - own;
        margin += step * ((step > 0 ? region->lower : region->upper)[axis] - own - step / 2);
    }
    return margin >= 0;
}

/* No city of the box that could be chosen is less remote. */
static double bound_on(const query *asked, int node)
{
    const box *region = &asked->tree->boxes[node];
    double square = 0;
    bool is_the_spot = true;
    for (int axis = 0; axis < AXES; axis++) {
        const double own = coordinate(asked->tree, asked->city, axis);
        const double below = region->lower[axis] - own;
        const double above = own - region->upper[axis];
        square += below > 0 ? below * below : above > 0 ? above * above : 0;
        is_the_spot &= below == 0 && above == 0;
    }
    for (int i = 0; asked->spreads && square < asked->least && i < asked->listed_count; i++)
        if (is_in_shadow(asked, region, asked->listed[i].to))
            return INFINITY;
    return asked->spreads && is_the_spot ? INFINITY : square;
}

static void descend(query *asked, int node, int first, int count) /* NOLINT(misc-no-recursion) */
{
    const city_tree *tree = asked->tree;
    if (!tree->boxes || count <= LEAF) {
        for (int i = first; i < first + count; i++)
            consider(asked, tree->boxes ? tree->members[i] : (asked->city + i) % count);
        return;
    }
    const double bounds[2] = {bound_on(asked, 2 * node), bound_on(asked, 2 * node + 1)};
    for (int turn = 0; turn < 2; turn++) {
        const int side = turn ^ (bounds[1] < bounds[0]);
        if (bounds[side] < asked->least)
            descend(asked, 2 * node + side, first + side * (count / 2), (count + side) / 2);
    }
}

/* ---- The lists ---- */

static void list_cities(const city_tree *tree, int city, int wanted, mmas_edge *edges)
{
    query asked = {.tree = tree, .city = city, .listed = edges, .spreads = true};
    while (asked.listed_count < wanted) {
        asked.spreads &= 2 * asked.listed_count < wanted;
        asked.least = INFINITY;
        descend(&asked, 1, 0, tree->count);
        if (asked.least < INFINITY)
            edges[asked.listed_count++].to = asked.found;
        else
            asked.spreads = false;
    }
}

/* The fixed ends, and then any cities. */
static void list_for_gap(const mmas_graph *graph, int width, mmas_edge *edges)
{
    const int ends[] = {graph->ends.first, graph->ends.last};
    int count = 0;
    for (int i = 0; i < 2 && count < width; i++)
        if (ends[i] >= 0)
            edges[count++].to = ends[i];
    for (int city = 0; count < width; city++)
        if (city != ends[0] && city != ends[1])
            edges[count++].to = city;
}

static bool may_adjoin_gap(const mmas_graph *graph, int city)
{
    const mmas_ends ends = graph->ends;
    return graph->is_open && (ends.last < 0 || city == ends.last ||
                              (!graph->is_directed && (ends.first < 0 || city == ends.first)));
}

static int compare_edges(const void *a, const void *b)
{
    const mmas_edge *left = a;
    const mmas_edge *right = b;
    return left->length != right->length ? (left->length > right->length ? 1 : -1)
                                         : left->to - right->to;
}

void mmas_list_candidates(const mmas_graph *graph, int width, mmas_edge *edges)
{
    const int count = graph->nodes - graph->is_open;
    city_tree tree = {graph->cities, count, calloc((size_t)count, sizeof(int)), NULL};
    if (tree.members && graph->cities.metric != THRONG_MATRIX)
        tree.boxes = calloc(4 * (size_t)count / LEAF + 2, sizeof(box));
    for (int city = 0; tree.boxes && city < count; city++)
        tree.members[city] = city;
    if (tree.boxes)
        build(&tree, 1, 0, count);

    for (int node = 0; width > 0 && node < graph->nodes; node++, edges += width) {
        const bool lists_gap = may_adjoin_gap(graph, node) || width == count;
        edges[width - 1].to = count;
        if (node < count)
            list_cities(&tree, node, width - lists_gap, edges);
        else
            list_for_gap(graph, width, edges);
        for (int k = 0; k < width; k++)
            edges[k].length = mmas_length(graph, node, edges[k].to);
        qsort(edges, (size_t)width, sizeof *edges, compare_edges);
    }
    free(tree.members);
    free(tree.boxes);
}
