#include "merges.h"

#include "clusters_kernel.h"

/* The points of some joined basins that are denser than the present pass. */
typedef struct core {
    int count;
    double log_radii, evenness, widest_evenness; /* sums */
} core;

typedef struct flood {
    const landscape *land;
    const density *widest;
    int *parents;  /* of each basin, toward the densest of those it has joined */
    core *cores;   /* of those densest ones */
    int counted;   /* the points that are in cores */
    double chance; /* the log of a ratio of densities that even data reaches somewhere */
    bool measures_gaps;
    merge_tree tree;
} flood;

static void count_points_below(flood *state, double weight)
{
    const landscape *land = state->land;
    for (; state->counted < land->count && height_of(land->levels[state->counted]) < weight;
         state->counted++) {
        const uint64_t level = land->levels[state->counted];
        const int point = land->densest[state->counted];
        core *own = &state->cores[root_of(state->parents, land->basins[point])];
        own->count++;
        own->log_radii += log((double)height_of(level));
        own->evenness += evenness_of(level);
        own->widest_evenness += state->widest[point].evenness;
    }
}

static double apparent_dimension(double evenness)
{
    return evenness / (1 - evenness + 1e-9);
}

static double dimension_of(double evenness)
{
    return fmax(1, apparent_dimension(evenness));
}

/* No path leads around a chance gap in a line, so there a pass must be deeper to mean anything. A
 * few neighbours cannot tell a line from a cloud. The fine scale is all gaps; but there a dimension
 * far below 1 marks a small group, whose wider neighbourhood reaches into the next. */
static double thinness_factor(const flood *state, const core *side)
{
    const double evenness = side->widest_evenness / side->count;
    if (state->land->scale < usual_scale(state->land->count))
        return 2 + fmax(0, 1 - fabs(apparent_dimension(evenness) - 1) / 0.3);
    return state->land->scale < LINKS ? 1 : 1 + 1.7 * fmax(0, (1.3 - dimension_of(evenness)) / 0.3);
}

/* The log of the core's density over the pass's, in units of what chance gives. In tens of
 * dimensions single points near a cluster's middle stand out by chance, and are discounted. */
static double significance_of(const flood *state, const core *side, double weight)
{
    if (side->count == 0)
        return 0;
    const double dimension = dimension_of(side->evenness / side->count);
    const double depth = log(weight) - side->log_radii / side->count;
    const double trust = side->count / (side->count + dimension / 12);
    return dimension * depth * trust / (state->chance * thinness_factor(state, side));
}

/* A multiple of 2^-24, so that sums are exact in any order. */
static double score_of(const flood *state, const core *side, double significance)
{
    if (!(significance > 0))
        return -1;
    const double size = side->count * (1 - (double)side->count / state->land->count);
    return rint(cbrt(size) * (1 - 1 / sqrt(significance)) * 0x1p24) * 0x1p-24;
}

/* Above 1 it is more than chance. A core must stand out the more, the fewer its points beside the
 * scale, and the more dips a large set of few dimensions has by chance. */
static double evidence_of(const flood *state, const core *side, double significance)
{
    if (!(significance > 1))
        return 0;
    const double largeness = fmin(2.5, fmax(0, 2 * log(state->land->count / 240.0)));
    const double dimension = fmax(2, dimension_of(side->evenness / side->count));
    return significance /
           ((1 + (double)state->land->scale / side->count) * (1 + 0.4 * largeness / dimension));
}

static void join(flood *state, int a, int b, double weight)
{
    const int roots[2] = {root_of(state->parents, a), root_of(state->parents, b)};
    if (roots[0] == roots[1])
        return;
    count_points_below(state, weight);
    merge *made = &state->tree.merges[state->tree.count++];
    *made = (merge){.ends = {a, b}, .summits = {roots[0], roots[1]}};
    double evidence = INFINITY;
    for (int side = 0; side < 2; side++) {
        const core *own = &state->cores[roots[side]];
        const double significance = significance_of(state, own, weight);
        made->scores[side] = score_of(state, own, significance);
        evidence = fmin(evidence, evidence_of(state, own, significance));
    }
    state->tree.evidence = fmax(state->tree.evidence, evidence);

    const bool first_is_denser = roots[0] < roots[1];
    core *elder = &state->cores[roots[!first_is_denser]];
    const core *younger = &state->cores[roots[first_is_denser]];
    state->parents[roots[first_is_denser]] = roots[!first_is_denser];
    elder->count += younger->count;
    elder->log_radii += younger->log_radii;
    elder->evenness += younger->evenness;
    elder->widest_evenness += younger->widest_evenness;
}

/* ---- Islands: parts that no link joins. The nearest summits join first. The pass between two is
 * infinitely deep, but for the pieces of a line, which a chance gap can leave without a link. ----
 */

/* From one island to the nearest point of the other, and back, until that is no shorter. */
static double measure_gap(const flood *state, const distinct_points *points, int a, int b)
{
    const landscape *land = state->land;
    const size_t dim = (size_t)points->dim;
    const int roots[2] = {root_of(state->parents, a), root_of(state->parents, b)};
    double least = INFINITY;
    for (int turn = 0, from = land->peaks[a]; roots[0] != roots[1] && turn < 8; turn++) {
        const double *own = points->rows + (size_t)from * dim;
        const double before = least;
        for (int i = 0; i < land->count; i++) {
            double square = 0;
            for (size_t d = 0; d < dim; d++)
                square +=
                    (points->rows[i * dim + d] - own[d]) * (points->rows[i * dim + d] - own[d]);
            if (square < least && root_of(state->parents, land->basins[i]) == roots[1 - turn % 2]) {
                least = square;
                from = i;
            }
        }
        if (least == before)
            break;
    }
    return sqrt(least);
}

static bool are_pieces_of_a_line(const flood *state, int count)
{
    enum { MOST_PIECES = 32 };
    double evenness = 0;
    for (int i = 0; i < state->land->count; i++)
        evenness += state->widest[i].evenness;
    return count <= MOST_PIECES && state->land->count > 8 * NEIGHBOURS &&
           fabs(apparent_dimension(evenness / state->land->count) - 1) < 0.3;
}

/* Joins each summit to its nearest ones, which leaves at most a thirteenth of them. */
static void bridge(throng_queue *queue, flood *state, const int *summits, const double *rows,
                   int count, const distinct_points *points)
{
    const bool is_line = state->measures_gaps && are_pieces_of_a_line(state, count);
    const point_tree tree = build_tree(queue, rows, count, points->dim);
    const neighbourhoods graph = find_neighbours(queue, &tree, (const int[SCALES]){1});
    int32_t *order = throng_queue_export(queue, tree.order, (size_t)count, sizeof *order);
    landscape links = survey(queue, &graph, 0, false);
    count_points_below(state, INFINITY);
    for (int i = 0; throng_queue_works(queue) && i < links.crossing_count; i++) {
        const int a = summits[order[links.ends[i].peaks[0]]];
        const int b = summits[order[links.ends[i].peaks[1]]];
        join(state, a, b, is_line ? measure_gap(state, points, a, b) : INFINITY);
    }
    free_landscape(&links);
    free(order);
    release_neighbours(queue, &graph);
    release_tree(queue, &tree);
}

static void bridge_islands(throng_queue *queue, flood *state, const distinct_points *points)
{
    const landscape *land = state->land;
    const size_t islands = (size_t)(land->basin_count - state->tree.count);
    const size_t dim = (size_t)points->dim;
    int *summits = throng_queue_allocate_on_host(queue, islands, sizeof *summits);
    double *rows = throng_queue_allocate_on_host(queue, islands * dim, sizeof *rows);
    while (throng_queue_works(queue) && state->tree.count < land->basin_count - 1) {
        size_t count = 0;
        for (int basin = 0; basin < land->basin_count; basin++)
            if (state->parents[basin] == basin) {
                memcpy(rows + count * dim, points->rows + (size_t)land->peaks[basin] * dim,
                       dim * sizeof *rows);
                summits[count++] = basin;
            }
        bridge(queue, state, summits, rows, (int)count, points);
    }
    free(summits);
    free(rows);
}

merge_tree merge_basins(throng_queue *queue, const landscape *land, const density *widest,
                        const distinct_points *points, bool measures_gaps)
{
    const size_t basins = (size_t)land->basin_count;
    const double k = land->scale;
    flood state = {.land = land,
                   .measures_gaps = measures_gaps,
                   .widest = widest,
                   .chance = 0.42 * sqrt(2 * log(M_E * land->count / k) / k)};
    state.parents = throng_queue_allocate_on_host(queue, basins, sizeof *state.parents);
    state.cores = throng_queue_allocate_on_host(queue, basins, sizeof *state.cores);
    state.tree.merges = throng_queue_allocate_on_host(queue, basins, sizeof *state.tree.merges);
    if (throng_queue_works(queue)) {
        for (int basin = 0; basin < land->basin_count; basin++)
            state.parents[basin] = basin;
        for (int i = 0; i < land->crossing_count; i++)
            join(&state, land->basins[land->ends[i].peaks[0]], land->basins[land->ends[i].peaks[1]],
                 height_of(land->passes[i]));
        bridge_islands(queue, &state, points);
    }
    free(state.parents);
    free(state.cores);
    return state.tree;
}
