/* Decodes a row of genes into clusters of regions (see merges.h), and scores them. The data:
 *
 *     scales    a row for each scale, with the columns below
 *     joins     for each scale as many rows as there are genes, in the order that regions join
 *     measures  Dunn: each scale's two tables from spans.h
 *               DBCV: a row for each coordinate, and then for each scale one of the points' regions
 *               centres and Gaussians: a digest of the points, by which a checkpoint knows them
 *
 * The scratch holds a number for the team to share, and then two ints to a gene. DBCV's follows.
 * A team loop of one turn is work for one member, which the others wait for.
 */
#ifndef CLUSTERS_KERNEL_H
#define CLUSTERS_KERNEL_H

#define THRONG_F64_ONLY

#ifndef THRONG_DATA_NAMES
#define THRONG_DATA_NAMES scales, joins, measures
#endif
#include <stdbool.h>

#include <throng/objective.h>

enum { SCALE_PEAKS, SCALE_LEAST, SCALE_MOST, SCALE_COLUMNS };
enum { JOIN_REGIONS = 0, JOIN_SCORES = 2, JOIN_COLUMNS = 4 }; /* each for both sides */

THRONG_FUNCTION throng_real smaller(throng_real a, throng_real b)
{
    return a < b ? a : b;
}

THRONG_FUNCTION throng_real larger(throng_real a, throng_real b)
{
    return a > b ? a : b;
}

/* ---- Decoding ---- */

THRONG_FUNCTION int root_of(int *parents, int member)
{
    while (parents[member] != member) {
        parents[member] = parents[parents[member]];
        member = parents[member];
    }
    return member;
}

/* -1 if the row names none. */
THRONG_FUNCTION int scale_of(const throng_real *x, const throng_data *data)
{
    return x[0] >= 0 && x[0] <= data->scales.rows - 1 ? (int)(x[0] + THRONG_REAL(0.5)) : -1;
}

THRONG_FUNCTION int setting(const throng_data *data, int scale, int column)
{
    return (int)data->scales.values[scale * SCALE_COLUMNS + column];
}

THRONG_FUNCTION int gene_count(const throng_data *data)
{
    return data->joins.rows / data->scales.rows;
}

/* After decoding: for each region, the chosen one whose cluster it is in. */
THRONG_FUNCTION int *owners_in(const throng_data *data)
{
    return (int *)(data->scratch + 1);
}

/* Regions join unless both sides already hold a chosen peak. A cluster earns its score where it is
 * first kept apart. Returns the sum, or NaN for too few or too many clusters. */
THRONG_FUNCTION throng_real grow_clusters(const throng_real *x, int scale, const throng_data *data)
{
    enum { UNCHOSEN, GROWING, SCORED };
    const int peaks = setting(data, scale, SCALE_PEAKS);
    int *owners = owners_in(data);
    int *states = owners + gene_count(data);
    int clusters = 0;
    for (int peak = 0; peak < peaks; peak++) {
        owners[peak] = peak;
        states[peak] = x[1 + peak] >= THRONG_REAL(0.5) ? GROWING : UNCHOSEN;
        clusters += states[peak] == GROWING;
    }
    if (clusters < setting(data, scale, SCALE_LEAST) || clusters > setting(data, scale, SCALE_MOST))
        return NAN;

    throng_real fitness = 0;
    const throng_real *join = data->joins.values + scale * gene_count(data) * JOIN_COLUMNS;
    for (int i = 1; i < peaks; i++, join += JOIN_COLUMNS) {
        const int a = root_of(owners, (int)join[JOIN_REGIONS]);
        const int b = root_of(owners, (int)join[JOIN_REGIONS + 1]);
        if (states[a] == UNCHOSEN) {
            owners[a] = b;
        } else if (states[b] == UNCHOSEN) {
            owners[b] = a;
        } else {
            fitness += states[a] == GROWING ? join[JOIN_SCORES] : 0;
            fitness += states[b] == GROWING ? join[JOIN_SCORES + 1] : 0;
            states[a] = states[b] = SCORED;
        }
    }
    for (int peak = 0; peak < peaks; peak++)
        owners[peak] = root_of(owners, peak);
    return fitness;
}

/* The default fitness, which decoding yields on its way. */
THRONG_FUNCTION throng_real density_fitness(const throng_real *x, int n, const throng_data *data)
{
    (void)n;
    const int scale = scale_of(x, data);
    THRONG_TEAM_FOR (alone, 1)
        data->scratch[0] = scale < 0 ? NAN : grow_clusters(x, scale, data);
    return data->scratch[0];
}

/* A row of centres or Gaussians names no scale. It comes with the fitness that its last pass over
 * the points measured: see partitions.h. */
enum { NO_SCALE = -1, ROW_FITNESS = 1 };

THRONG_FUNCTION throng_real refined_fitness(const throng_real *x, int n, const throng_data *data)
{
    (void)n, (void)data;
    return x[0] == NO_SCALE ? x[ROW_FITNESS] : NAN;
}

/* ---- Dunn: the least distance between clusters, over the greatest within one ---- */

THRONG_FUNCTION throng_real dunn_index(const throng_real *x, int n, const throng_data *data)
{
    if (isnan(density_fitness(x, n, data)))
        return NAN;
    const int scale = scale_of(x, data);
    const int peaks = setting(data, scale, SCALE_PEAKS);
    const int genes = gene_count(data);
    const int *owners = owners_in(data);
    throng_real closeness = -INFINITY; /* a team has maxima only */
    throng_real diameter = 0;
    for (int a = 0; a < peaks; a++) {
        const throng_real *nearest = data->measures.values + (2 * scale * genes + a) * genes;
        const throng_real *farthest = nearest + genes * genes;
        THRONG_TEAM_MAX (closeness, b, a)
            closeness = larger(owners[a] != owners[b] ? -nearest[b] : -INFINITY, closeness);
        THRONG_TEAM_MAX (diameter, b, a + 1)
            diameter = larger(owners[a] == owners[b] ? farthest[b] : 0, diameter);
    }
    return closeness > -INFINITY && diameter > 0 ? sqrt(-closeness / diameter) : 0;
}

/* ---- DBCV (Moulavi et al., 2014), on squared distances as in its authors' code ---- */

/* The scratch has these rows of a number per point, and then the coordinates. Rows from DBCV_CORE
 * on move with their point. */
enum { DBCV_DISTANCE, DBCV_POWER, DBCV_SEPARATION, DBCV_CORE, DBCV_REACH, DBCV_FROM, DBCV_ROWS };

typedef struct sheet {
    throng_real *cells;
    int count, dim;
    int *ends;               /* of each peak's cluster: the points are sorted by those */
    throng_real *sparseness; /* likewise */
} sheet;

THRONG_FUNCTION throng_real *row_in(const sheet *work, int row)
{
    return work->cells + row * work->count;
}

THRONG_FUNCTION void sort_by_cluster(const sheet *work, int scale, const throng_data *data)
{
    const int peaks = setting(data, scale, SCALE_PEAKS);
    const int *owners = owners_in(data);
    const throng_real *regions = data->measures.values + (work->dim + scale) * work->count;
    for (int peak = 0; peak < peaks; peak++)
        work->ends[peak] = 0;
    for (int i = 0; i < work->count; i++)
        work->ends[owners[(int)regions[i]]]++;
    for (int peak = 0, start = 0; peak < peaks; peak++) {
        const int size = work->ends[peak];
        work->ends[peak] = start;
        start += size;
    }
    for (int i = 0; i < work->count; i++) {
        const int place = work->ends[owners[(int)regions[i]]]++;
        for (int d = 0; d < work->dim; d++)
            row_in(work, DBCV_ROWS + d)[place] = data->measures.values[d * work->count + i];
    }
}

/* From one point to `count` others. */
THRONG_FUNCTION throng_real *measure(const sheet *work, int point, int first, int count)
{
    throng_real *distances = row_in(work, DBCV_DISTANCE);
    for (int d = 0; d < work->dim; d++) {
        const throng_real *others = row_in(work, DBCV_ROWS + d) + first;
        const throng_real own = others[point - first];
        THRONG_TEAM_FOR (j, count)
            distances[j] = (d ? distances[j] : 0) + (others[j] - own) * (others[j] - own);
    }
    return distances;
}

/* The power mean of order -dim of the distances, taken relative to the least lest it overflow. */
THRONG_FUNCTION throng_real core_distance(const sheet *work, int point, int first, int count)
{
    throng_real *ratios = measure(work, point, first, count);
    throng_real *powers = row_in(work, DBCV_POWER);
    throng_real closeness = -INFINITY;
    THRONG_TEAM_MAX (closeness, j, count)
        closeness = larger(ratios[j] > 0 ? -ratios[j] : -INFINITY, closeness);
    THRONG_TEAM_FOR (j, count)
        powers[j] = ratios[j] = ratios[j] > 0 ? -closeness / ratios[j] : 0;
    for (int bit = 30 - __builtin_clz(work->dim); bit >= 0; bit--) {
        const bool odd = work->dim >> bit & 1;
        THRONG_TEAM_FOR (j, count)
            powers[j] = powers[j] * powers[j] * (odd ? ratios[j] : 1);
    }
    throng_real sum = 0;
    THRONG_TEAM_SUM (sum, j, count)
        sum += powers[j];
    return -closeness * pow(sum / (count - 1), THRONG_REAL(-1) / work->dim);
}

/* Prim's algorithm, which leaves the points in the order that they join. Reaches often tie, and
 * then a trace of the distance prefers the shorter edge. */
THRONG_FUNCTION void span_cluster(const sheet *work, int first, int end)
{
    for (int next = first + 1; next < end; next++) {
        const int count = end - next;
        const throng_real *distances = measure(work, next - 1, next, count);
        const throng_real *cores = row_in(work, DBCV_CORE) + next;
        throng_real *reaches = row_in(work, DBCV_REACH) + next;
        throng_real *from = row_in(work, DBCV_FROM) + next;
        const throng_real own_core = cores[-1];
        THRONG_TEAM_FOR (j, count) {
            const throng_real reach = larger(larger(own_core, cores[j]), distances[j]) +
                                      distances[j] * THRONG_REAL(0x1p-32);
            from[j] = reach < reaches[j] ? (throng_real)(next - 1) : from[j];
            reaches[j] = smaller(reach, reaches[j]);
        }
        throng_real closeness = -INFINITY;
        THRONG_TEAM_MAX (closeness, j, count)
            closeness = larger(-reaches[j], closeness);
        int closest = 0;
        THRONG_TEAM_MAX (closest, j, count) {
            const int offer = reaches[j] == -closeness ? j : 0;
            closest = offer > closest ? offer : closest;
        }
        THRONG_TEAM_FOR (row, DBCV_ROWS + work->dim - DBCV_CORE) {
            throng_real *cells = row_in(work, DBCV_CORE + row) + next;
            const throng_real displaced = cells[0];
            cells[0] = cells[closest];
            cells[closest] = displaced;
        }
    }
}

/* Returns the tree's heaviest inner edge, and puts the points that are not inner out of reach. */
THRONG_FUNCTION throng_real prune_cluster(const sheet *work, int first, int end)
{
    const throng_real *reaches = row_in(work, DBCV_REACH);
    const throng_real *from = row_in(work, DBCV_FROM);
    throng_real *degrees = row_in(work, DBCV_POWER);
    for (int i = first; i < end; i++)
        degrees[i] = i > first;
    for (int i = first + 1; i < end; i++)
        degrees[(int)from[i]]++;
    throng_real heaviest = 0;
    throng_real heaviest_inner = 0;
    for (int i = first + 1; i < end; i++) {
        heaviest = larger(heaviest, reaches[i]);
        if (degrees[i] > 1 && degrees[(int)from[i]] > 1)
            heaviest_inner = larger(heaviest_inner, reaches[i]);
    }
    for (int i = first; i < end; i++)
        if (degrees[i] <= 1 && end - first != 2) /* of a pair, both count as inner */
            row_in(work, DBCV_CORE)[i] = INFINITY;
    return heaviest_inner > 0 ? heaviest_inner : heaviest;
}

/* The least reach from a cluster to any other. Earlier clusters have left theirs to its points, as
 * it does for the later ones. */
THRONG_FUNCTION throng_real separation_of(const sheet *work, int first, int end)
{
    const throng_real *cores = row_in(work, DBCV_CORE);
    throng_real *separations = row_in(work, DBCV_SEPARATION);
    throng_real closeness = -INFINITY;
    for (int i = first; i < end; i++) {
        const throng_real own_core = cores[i];
        if (own_core == INFINITY)
            continue;
        const throng_real *distances = measure(work, i, end, work->count - end);
        closeness = larger(-separations[i], closeness);
        THRONG_TEAM_MAX (closeness, j, work->count - end) {
            const throng_real reach = larger(larger(own_core, cores[end + j]), distances[j]);
            separations[end + j] = smaller(reach, separations[end + j]);
            closeness = larger(-reach, closeness);
        }
    }
    return -closeness;
}

THRONG_FUNCTION throng_real dbcv_index(const throng_real *x, int n, const throng_data *data)
{
    if (isnan(density_fitness(x, n, data)))
        return NAN;
    const int scale = scale_of(x, data);
    const int peaks = setting(data, scale, SCALE_PEAKS);
    const int genes = gene_count(data);
    const sheet work = {.cells = data->scratch + 1 + 2 * genes,
                        .count = data->measures.columns,
                        .dim = data->measures.rows - data->scales.rows,
                        .ends = owners_in(data) + genes,
                        .sparseness = data->scratch + 1 + genes};
    THRONG_TEAM_FOR (alone, 1)
        sort_by_cluster(&work, scale, data);
    THRONG_TEAM_FOR (i, work.count)
        row_in(&work, DBCV_REACH)[i] = row_in(&work, DBCV_SEPARATION)[i] = INFINITY;

    for (int peak = 0, first = 0; peak < peaks; first = work.ends[peak++]) {
        const int end = work.ends[peak];
        if (end - first == work.count)
            return 0;
        for (int i = first; i < end && end - first > 1; i++) {
            const throng_real core = core_distance(&work, i, first, end - first);
            THRONG_TEAM_FOR (alone, 1)
                row_in(&work, DBCV_CORE)[i] = core;
        }
        span_cluster(&work, first, end);
        THRONG_TEAM_FOR (alone, 1)
            work.sparseness[peak] = prune_cluster(&work, first, end);
    }

    throng_real index = 0;
    for (int peak = 0, first = 0; peak < peaks; first = work.ends[peak++]) {
        const throng_real separation = separation_of(&work, first, work.ends[peak]);
        const throng_real sparseness = work.sparseness[peak];
        if (separation < INFINITY) /* or else it is one point, or has no other to go by */
            index += (work.ends[peak] - first) * (separation - sparseness) /
                     larger(separation, sparseness);
    }
    return index / work.count;
}

#define THRONG_ENTRIES(X) X(density_fitness) X(refined_fitness) X(dunn_index) X(dbcv_index)

#endif
