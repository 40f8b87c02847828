/* The nearest cities alone would never lead out of a cluster. So up to half of a list is spread
 * out: each is the nearest city that lies no nearer to an earlier one than to the list's own. The
 * nearest fill the rest. That still leaves the inner cities of a tight clump with only each other,
 * so those trade their farthest candidates for cities of the next clumps.
 *
 * Coordinates are searched in a k-d tree, by straight lines whatever the metric.
 */
#include <stdlib.h>

#include "terrain.h"

enum { AXES = 3, LEAF = 16 };
enum { CLUMP_GAP = 8 }; /* nothing else lies within so many radii of a clump */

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
    bool leaves_clump; /* it wants a city beyond `reach`, and in no clump of a listed one */
    double reach;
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

/* The remoteness of a distance that is so many times as long. */
static double times(const city_tree *tree, double factor, double remote)
{
    return factor * (tree->cities.metric == THRONG_MATRIX ? remote : factor * remote);
}

static bool is_ruled_out(const query *asked, int listed, int other, double own)
{
    if (listed == other || !(asked->spreads || asked->leaves_clump))
        return listed == other;
    const double apart = remoteness(asked->tree, listed, other);
    return (asked->spreads ? apart : times(asked->tree, CLUMP_GAP, apart)) <= own;
}

static void consider(query *asked, int other)
{
    const double own = remoteness(asked->tree, asked->city, other);
    if (own >= asked->least || other == asked->city ||
        ((asked->spreads || asked->leaves_clump) && own <= asked->reach))
        return;
    for (const mmas_edge *edge = asked->listed; edge < asked->listed + asked->listed_count; edge++)
        if (is_ruled_out(asked, edge->to, other, own))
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

static int compare_edges(const void *a, const void *b)
{
    const mmas_edge *left = a;
    const mmas_edge *right = b;
    return left->length != right->length ? (left->length > right->length ? 1 : -1)
                                         : left->to - right->to;
}

static void sort_list(const mmas_graph *graph, int node, int width, mmas_edge *edges)
{
    for (int k = 0; k < width; k++)
        edges[k].length = mmas_length(graph, node, edges[k].to);
    qsort(edges, (size_t)width, sizeof *edges, compare_edges);
}

/* ---- Clumps ---- */

static int head_of(int *heads, int city)
{
    while (heads[city] != city)
        city = heads[city] = heads[heads[city]];
    return city;
}

/* Lists cities of the clumps around the one that reaches so far from `city`. Returns how many: none
 * if no gap surrounds it. Its reach may fall short, as the nearest cities can leave it in pieces.
 */
static int find_ways_out(const city_tree *tree, int city, double reach, int wanted, mmas_edge *ways)
{
    enum { WIDENINGS = 2 };
    query asked = {
        .tree = tree, .city = city, .listed = ways, .leaves_clump = true, .reach = reach};
    for (int widenings = 0; asked.listed_count < wanted && widenings <= WIDENINGS;) {
        asked.least = INFINITY;
        descend(&asked, 1, 0, tree->count);
        if (asked.least == INFINITY)
            break;
        if (asked.least > times(tree, CLUMP_GAP, asked.reach)) {
            ways[asked.listed_count++].to = asked.found;
        } else {
            asked.reach = times(tree, 3, asked.reach);
            widenings++;
        }
    }
    return asked.listed_count;
}

/* In place of the farthest candidates within the clump. */
static void add_ways_out(const mmas_graph *graph, int *heads, int city, const mmas_edge *ways,
                         int count, int width, mmas_edge *edges)
{
    for (int slot = width - 1; count > 0 && slot >= width / 2; slot--) {
        const int old = edges[slot].to;
        if (old == graph->nodes - graph->is_open || head_of(heads, old) != head_of(heads, city))
            continue;
        bool is_listed = false;
        for (int k = 0; k < width; k++)
            is_listed |= edges[k].to == ways->to;
        edges[slot].to = is_listed ? old : ways->to;
        ways++, count--;
    }
}

/* Cities that are among each other's nearest few form a group, which may be a clump. */
static void lead_out_of_clumps(const city_tree *tree, const mmas_graph *graph, int width,
                               mmas_edge *edges)
{
    enum { FEW = 4, MOST_WAYS = 3, TOWN = 200 }; /* a town's own streets matter more */
    const int count = tree->count;
    int *heads = calloc(2 * (size_t)count, sizeof *heads);
    if (!heads)
        return;
    int *nexts = heads + count; /* of the group, which begins with its head; or 0 */
    for (int city = 0; city < count; city++)
        heads[city] = city;
    for (int i = 0; i < count * width; i++) {
        if (i % width >= FEW || edges[i].to == count)
            continue;
        const int a = head_of(heads, i / width);
        const int b = head_of(heads, edges[i].to);
        heads[a > b ? a : b] = a > b ? b : a;
    }
    for (int city = count - 1; city >= 0; city--) {
        const int head = head_of(heads, city);
        if (head != city) {
            nexts[city] = nexts[head];
            nexts[head] = city;
            continue;
        }
        double reach = 0;
        int size = 1;
        for (int member = nexts[head]; member; member = nexts[member], size++)
            reach = fmax(reach, remoteness(tree, head, member));
        mmas_edge ways[MOST_WAYS];
        const int found = find_ways_out(tree, head, reach, size < TOWN ? MOST_WAYS : 1, ways);
        for (int member = head; found > 0 && size-- > 0; member = nexts[member]) {
            add_ways_out(graph, heads, member, ways, found, width, edges + member * width);
            sort_list(graph, member, width, edges + member * width);
        }
    }
    free(heads);
}

/* ---- The gap ---- */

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

    for (int node = 0; width > 0 && node < graph->nodes; node++) {
        mmas_edge *own = edges + node * width;
        const bool lists_gap = may_adjoin_gap(graph, node) || width == count;
        own[width - 1].to = count;
        if (node < count)
            list_cities(&tree, node, width - lists_gap, own);
        else
            list_for_gap(graph, width, own);
        sort_list(graph, node, width, own);
    }
    if (width < count - 1)
        lead_out_of_clumps(&tree, graph, width, edges);
    free(tree.members);
    free(tree.boxes);
}
