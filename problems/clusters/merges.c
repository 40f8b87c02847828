#include "merges.h"

#include "clusters_kernel.h"

enum { THICKEST_LINE = 3 }; /* the dimension that it may seem to have among its like */

/* The points of some joined basins that are denser than the present pass. */
typedef struct core {
    int count;
    double log_radii, evenness, widest_evenness; /* sums */
} core;

typedef struct flood {
    const landscape *land;
    const density *widest;
    int *parents;      /* of each basin, toward the densest of those it has joined */
    core *cores;       /* of those densest ones */
    int counted;       /* the points that are in cores */
    double chance;     /* the log of a ratio of densities that even data reaches somewhere */
    line_judge *judge; /* or NULL */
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
static double significance_of(const flood *state, const core *side, double weight,
                              bool minds_thinness)
{
    if (side->count == 0 || weight == 0)
        return 0;
    const double dimension = dimension_of(side->evenness / side->count);
    const double depth = log(weight) - side->log_radii / side->count;
    const double trust = side->count / (side->count + dimension / 12);
    return dimension * depth * trust /
           (state->chance * (minds_thinness ? thinness_factor(state, side) : 1));
}

/* A multiple of 2^-24, so that sums are exact in any order. */
static double exactly_summable(double score)
{
    return rint(score * 0x1p24) * 0x1p-24;
}

static double score_of(const flood *state, const core *side, double significance)
{
    if (!(significance > 0))
        return -1;
    const double size = side->count * (1 - (double)side->count / state->land->count);
    return exactly_summable(cbrt(size) * (1 - 1 / sqrt(significance)));
}

/* Above 1 it is more than chance. The more points there are to a cluster, in few dimensions, the
 * more dips they have by chance. */
static double evidence_of(const merge *made, double points_per_cluster)
{
    const double largeness = fmin(2.5, fmax(0, 2 * log(points_per_cluster / 240)));
    return fmin(made->standings[0] / (1 + 0.4 * largeness / made->dimensions[0]),
                made->standings[1] / (1 + 0.4 * largeness / made->dimensions[1]));
}

void discount_chance(merge_tree *tree, int point_count)
{
    double clusters = 0;
    for (int found = 1; found > clusters;) {
        clusters = found;
        found = 1;
        for (int i = 0; i < tree->count; i++)
            found += evidence_of(&tree->merges[i], point_count / clusters) > 1;
    }
    for (merge *at = tree->merges; at < tree->merges + tree->count; at++) {
        const double evidence = evidence_of(at, point_count / clusters);
        for (int side = 0; side < 2 && evidence <= 1; side++)
            at->scores[side] = fmin(at->scores[side], exactly_summable(evidence - 1));
    }
}

/* A core must stand out the more, the fewer its points beside the scale. */
static void score_sides(const flood *state, double weight, bool minds_thinness, merge *made)
{
    for (int side = 0; side < 2; side++) {
        const core *own = &state->cores[made->summits[side]];
        const double significance = significance_of(state, own, weight, minds_thinness);
        made->scores[side] = score_of(state, own, significance);
        made->standings[side] =
            significance > 1 ? significance / (1 + (double)state->land->scale / own->count) : 0;
        made->dimensions[side] = fmax(2, dimension_of(own->evenness / fmax(own->count, 1)));
    }
}

/* `is_gap` if the link is longer than the radii at its ends. Where the judge can tell what a pass
 * in a line is, that takes the place of a margin for thinness. */
static void score_merge(flood *state, meeting at, double weight, bool is_gap, merge *made)
{
    const core *sides[] = {&state->cores[made->summits[0]], &state->cores[made->summits[1]]};
    score_sides(state, weight, !state->judge, made);
    const double many_clusters = 64; /* walks are dear, and the rest is left to discount_chance */
    const bool is_judged = state->judge && weight < INFINITY &&
                           evidence_of(made, state->land->count / many_clusters) > 1;
    const bool are_beside = is_judged && is_gap && lie_side_by_side(state->judge, at);
    const dip_verdict dip = is_judged && !are_beside ? judge_dip(state->judge, at) : DIP_IN_NO_LINE;
    if (dip == DIP_BY_CHANCE)
        score_sides(state, 0, false, made);
    else if (state->judge && !are_beside && dip != DIP_BEYOND_CHANCE)
        score_sides(state, weight, true, made);
    const double evidence = evidence_of(made, state->land->count);
    state->tree.evidence = fmax(state->tree.evidence, evidence);
    if (!are_beside || evidence <= 1)
        return;
    /* Such lines are apart all along, however narrow the way between them. */
    for (int side = 0; side < 2; side++)
        made->scores[side] = score_of(state, sides[side], INFINITY);
    state->tree.beside_lines += sides[0]->count + sides[1]->count;
}

static void join(flood *state, point_pair ends, double weight, bool is_gap)
{
    const int a = state->land->basins[ends.points[0]];
    const int b = state->land->basins[ends.points[1]];
    const int roots[2] = {root_of(state->parents, a), root_of(state->parents, b)};
    if (roots[0] == roots[1])
        return;
    count_points_below(state, weight);
    merge *made = &state->tree.merges[state->tree.count++];
    *made = (merge){.ends = {a, b}, .summits = {roots[0], roots[1]}};
    score_merge(state, (meeting){state->land, state->parents, ends}, weight, is_gap, made);

    const bool first_is_denser = roots[0] < roots[1];
    core *elder = &state->cores[roots[!first_is_denser]];
    const core *younger = &state->cores[roots[first_is_denser]];
    state->parents[roots[first_is_denser]] = roots[!first_is_denser];
    elder->count += younger->count;
    elder->log_radii += younger->log_radii;
    elder->evenness += younger->evenness;
    elder->widest_evenness += younger->widest_evenness;
}

static bool is_gap(uint64_t pass)
{
    return length_of(pass) >= height_of(pass);
}

/* A chance gap in a line may be wider than the way to the next line. So the pieces are first put
 * together end to end, and the gaps that come too late are joined before all else. */
static void mend_lines(throng_queue *queue, flood *state)
{
    const landscape *land = state->land;
    const size_t basins = (size_t)land->basin_count;
    int *pieces = throng_queue_allocate_on_host(queue, basins, sizeof *pieces);
    bool *has_met_another = throng_queue_allocate_on_host(queue, basins, sizeof *has_met_another);
    for (int basin = 0; throng_queue_works(queue) && basin < land->basin_count; basin++)
        pieces[basin] = basin;
    for (int i = 0; throng_queue_works(queue) && i < land->crossing_count; i++) {
        const meeting at = {land, pieces, land->ends[i]};
        const int a = root_of(pieces, land->basins[at.ends.points[0]]);
        const int b = root_of(pieces, land->basins[at.ends.points[1]]);
        if (a == b)
            continue;
        const bool is_late = has_met_another[a] || has_met_another[b];
        const float evenness = fminf(state->widest[at.ends.points[0]].evenness,
                                     state->widest[at.ends.points[1]].evenness);
        if (is_gap(land->passes[i]) && apparent_dimension(evenness) < THICKEST_LINE) {
            const dip_verdict verdict = !lie_end_to_end(state->judge, at) ? DIP_IN_NO_LINE
                                        : is_late ? judge_dip(state->judge, at)
                                                  : DIP_BESIDE_FEW;
            if (verdict == DIP_IN_NO_LINE || verdict == DIP_BEYOND_CHANCE) {
                has_met_another[a] = has_met_another[b] = true;
                continue;
            }
            if (verdict == DIP_BY_CHANCE)
                join(state, at.ends, 0, false);
        }
        pieces[a] = b;
        has_met_another[b] = is_late;
    }
    for (int i = 0; throng_queue_works(queue) && i < state->judge->break_count; i++) {
        const meeting at = {land, pieces, state->judge->breaks[i]};
        const int a = root_of(pieces, land->basins[at.ends.points[0]]);
        const int b = root_of(pieces, land->basins[at.ends.points[1]]);
        if (a != b && judge_dip(state->judge, at) == DIP_BY_CHANCE) {
            join(state, at.ends, 0, false);
            pieces[a] = b;
        }
    }
    free(pieces);
    free(has_met_another);
}

/* ---- Islands: parts that no link joins. The nearest summits join first, and the pass between two
 * is infinitely deep. ---- */

/* Joins each summit to its nearest ones, which leaves at most a thirteenth of them. */
static void bridge(throng_queue *queue, flood *state, const int *summits, const double *rows,
                   int count, const distinct_points *points)
{
    const point_tree tree = build_tree(queue, rows, count, points->dim);
    const neighbourhoods graph = find_neighbours(queue, &tree, (const int[SCALES]){1});
    int32_t *order = throng_queue_export(queue, tree.order, (size_t)count, sizeof *order);
    landscape links = survey(queue, &graph, 0, false);
    count_points_below(state, INFINITY);
    for (int i = 0; throng_queue_works(queue) && i < links.crossing_count; i++) {
        point_pair ends;
        for (int side = 0; side < 2; side++)
            ends.points[side] = state->land->peaks[summits[order[links.ends[i].points[side]]]];
        join(state, ends, INFINITY, false);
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
                        const distinct_points *points, line_judge *judge)
{
    const size_t basins = (size_t)land->basin_count;
    const double k = land->scale;
    flood state = {.land = land,
                   .judge = judge,
                   .widest = widest,
                   .chance = 0.42 * sqrt(2 * log(M_E * land->count / k) / k)};
    state.parents = throng_queue_allocate_on_host(queue, basins, sizeof *state.parents);
    state.cores = throng_queue_allocate_on_host(queue, basins, sizeof *state.cores);
    state.tree.merges = throng_queue_allocate_on_host(queue, basins, sizeof *state.tree.merges);
    if (throng_queue_works(queue)) {
        for (int basin = 0; basin < land->basin_count; basin++)
            state.parents[basin] = basin;
        if (judge)
            mend_lines(queue, &state);
        for (int i = 0; i < land->crossing_count; i++)
            join(&state, land->ends[i], height_of(land->passes[i]), is_gap(land->passes[i]));
        bridge_islands(queue, &state, points);
    }
    free(state.parents);
    free(state.cores);
    return state.tree;
}
