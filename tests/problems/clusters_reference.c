#include "clusters_reference.h"

#include <math.h>
#include <stdlib.h>

#include "harness.h"

static double square_between(cloud set, int a, int b)
{
    double sum = 0;
    for (int d = 0; d < set.dim; d++)
        sum += pow(set.points[a * set.dim + d] - set.points[b * set.dim + d], 2);
    return sum;
}

typedef struct edge {
    double weight, length;
    int a, b;
} edge;

static int lighter_first(const void *first, const void *second)
{
    const edge *a = first;
    const edge *b = second;
    if (a->weight != b->weight)
        return a->weight < b->weight ? -1 : 1;
    return (a->length > b->length) - (a->length < b->length);
}

static void relabel(int *labels, int count, int from, int to)
{
    for (int i = 0; i < count; i++)
        labels[i] = labels[i] == from ? to : labels[i];
}

/* ---- The default fitness ---- */

enum { KEPT = 49 }; /* each point itself, and then its nearest */

typedef struct terrain {
    int n, k, usual, links;
    const edge *nearest;
    double *radii, *evenness, *widest_evenness;
    int *sides; /* of each point: a peak of all that it has joined */
} terrain;

static const edge *nearest_of(cloud set)
{
    edge *nearest = lasting((size_t)set.count * KEPT, sizeof *nearest);
    edge *all = lasting((size_t)set.count + KEPT, sizeof *all);
    for (int a = 0; a < set.count; a++) {
        for (int b = 0; b < set.count; b++)
            all[b] = (edge){0, sqrt(square_between(set, a, b)), a, b};
        qsort(all, (size_t)set.count, sizeof *all, lighter_first);
        memcpy(nearest + a * KEPT, all, KEPT * sizeof *all);
    }
    return nearest;
}

static void measure_density(const terrain *land, int k, double *evenness)
{
    for (int i = 0; i < land->n; i++) {
        const edge *own = land->nearest + i * KEPT;
        double sum = 0;
        for (int j = 1; j < k; j++)
            sum += own[j].length;
        land->radii[i] = (sum + own[k].length) / k;
        evenness[i] = sum / (k - 1) / own[k].length;
    }
}

static int peak_above(const terrain *land, int point)
{
    for (int j = 1; j <= land->links; j++) {
        const edge *link = &land->nearest[point * KEPT + j];
        if (land->radii[link->b] < land->radii[point] && link->length <= land->radii[point])
            return peak_above(land, link->b);
    }
    return point;
}

static double dimension(double evenness)
{
    return fmax(1, evenness / (1 - evenness + 1e-9));
}

static double side_score(const terrain *land, int side, double pass, bool *stands_out)
{
    double m = 0;
    double depth = 0;
    double evenness = 0;
    double widest = 0;
    for (int i = 0; i < land->n; i++)
        if (land->sides[i] == side && land->radii[i] < pass) {
            m++;
            depth += log(pass / land->radii[i]);
            evenness += land->evenness[i];
            widest += land->widest_evenness[i];
        }
    *stands_out = false;
    if (m == 0)
        return -1;
    double chance = 0.42 * sqrt(2 * log(M_E * land->n / land->k) / land->k);
    if (land->k < land->usual)
        chance *= fmax(2, 3 - fabs(widest / (m - widest) - 1) / 0.3);
    else if (land->k >= 12 && dimension(widest / m) < 1.3)
        chance *= 1 + 1.7 * (1.3 - dimension(widest / m)) / 0.3;
    const double dim = dimension(evenness / m);
    const double z = dim * depth / (m + dim / 12) / chance;
    const double g = fmin(fmax(2 * log(land->n / 240.0), 0), 2.5);
    *stands_out = z > (1 + land->k / m) * (1 + 0.4 * g / fmax(dim, 2));
    return cbrt(m * (1 - m / land->n)) * (1 - 1 / sqrt(z));
}

/* A side is one cluster, or two or more, which score `split` at best. */
static double best_at_scale(const terrain *land, bool *has_structure)
{
    const int n = land->n;
    edge *edges = lasting((size_t)n * 12, sizeof *edges);
    double *split = lasting((size_t)n, sizeof *split);
    int count = 0;
    for (int i = 0; i < n; i++) {
        land->sides[i] = peak_above(land, i);
        split[i] = -INFINITY;
        for (int j = 1; j <= land->links; j++) {
            edge link = land->nearest[i * KEPT + j];
            link.weight = fmax(link.length, fmax(land->radii[i], land->radii[link.b]));
            edges[count++] = link;
        }
    }
    qsort(edges, (size_t)count, sizeof *edges, lighter_first);
    for (const edge *at = edges; at < edges + count; at++) {
        const int a = land->sides[at->a];
        const int b = land->sides[at->b];
        if (a == b)
            continue;
        bool stand[2];
        split[a] = fmax(split[a], side_score(land, a, at->weight, &stand[0])) +
                   fmax(split[b], side_score(land, b, at->weight, &stand[1]));
        *has_structure |= stand[0] && stand[1];
        relabel(land->sides, n, b, a);
    }
    double total = 0;
    int islands = 0;
    for (int i = 0; i < n; i++)
        if (land->sides[i] == i) {
            total += fmax(split[i], side_score(land, i, INFINITY, &(bool){false}));
            islands++;
        }
    *has_structure |= islands > 1;
    return total;
}

double best_density_fitness(cloud set)
{
    const int n = set.count;
    terrain land = {.n = n,
                    .links = n > 12 ? 12 : n - 1,
                    .nearest = nearest_of(set),
                    .radii = lasting((size_t)n, sizeof(double)),
                    .evenness = lasting((size_t)n, sizeof(double)),
                    .widest_evenness = lasting((size_t)n, sizeof(double)),
                    .sides = lasting((size_t)n, sizeof(int))};
    const int usual = land.usual = (int)fmax(2, fmin(12, floor(n / 4.0)));
    const int finest = n < 384 && usual >= 4 ? (int)fmax(2, floor(usual / 3.0)) : usual;
    const int widest = n >= 8 * 48 ? 48 : n >= 8 * 24 ? 24 : usual;
    measure_density(&land, widest, land.widest_evenness);
    double best = 0;
    bool has_structure = false;
    for (land.k = finest; land.k <= widest; land.k = land.k < usual ? usual : 2 * land.k) {
        measure_density(&land, land.k, land.evenness);
        best = fmax(best, best_at_scale(&land, &has_structure));
    }
    return has_structure ? best : 0;
}

/* ---- Dunn ---- */

double direct_dunn(cloud set, labelling found)
{
    double between = INFINITY;
    double within = 0;
    for (int a = 0; a < set.count; a++)
        for (int b = 0; b < a; b++) {
            const double distance = sqrt(square_between(set, a, b));
            if (found.labels[a] == found.labels[b])
                within = fmax(within, distance);
            else
                between = fmin(between, distance);
        }
    return found.clusters > 1 && within > 0 ? between / within : 0;
}

/* ---- DBCV ---- */

typedef struct validation {
    cloud set;
    const int *labels;
    int *sizes;
    double *cores;
    bool *inner;
} validation;

static double reach(const validation *work, int a, int b)
{
    return fmax(square_between(work->set, a, b), fmax(work->cores[a], work->cores[b]));
}

/* Kruskal's algorithm, where the library has Prim's. Returns the cluster's sparseness. */
static double find_inner(const validation *work, int cluster)
{
    const int n = work->set.count;
    const size_t size = (size_t)work->sizes[cluster];
    edge *edges = lasting(size * size / 2 + 1, sizeof *edges);
    int *parts = lasting((size_t)n, sizeof *parts);
    int *degrees = lasting((size_t)n, sizeof *degrees);
    int count = 0;
    for (int a = 0; a < n; a++)
        for (int b = 0; b < a && work->labels[a] == cluster; b++)
            if (work->labels[b] == cluster)
                edges[count++] = (edge){reach(work, a, b), square_between(work->set, a, b), a, b};
    qsort(edges, (size_t)count, sizeof *edges, lighter_first);
    for (int i = 0; i < n; i++)
        parts[i] = i;
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (parts[edges[i].a] != parts[edges[i].b]) {
            relabel(parts, n, parts[edges[i].a], parts[edges[i].b]);
            degrees[edges[i].a]++;
            degrees[edges[i].b]++;
            edges[kept++] = edges[i];
        }
    for (int i = 0; i < n; i++)
        work->inner[i] |= degrees[i] > (size > 2);
    for (int i = kept - 1; i >= 0; i--)
        if (work->inner[edges[i].a] && work->inner[edges[i].b])
            return edges[i].weight;
    return kept ? edges[kept - 1].weight : 0;
}

double direct_dbcv(cloud set, labelling found)
{
    const int n = set.count;
    const validation work = {set, found.labels, lasting((size_t)found.clusters + 1, sizeof(int)),
                             lasting((size_t)n, sizeof(double)), lasting((size_t)n, sizeof(bool))};
    for (int i = 0; i < n; i++)
        work.sizes[found.labels[i]]++;
    for (int a = 0; a < n; a++) {
        double sum = 0;
        for (int b = 0; b < n; b++)
            if (b != a && found.labels[a] == found.labels[b])
                sum += pow(square_between(set, a, b), -set.dim);
        work.cores[a] = pow(sum / (work.sizes[found.labels[a]] - 1), -1.0 / set.dim);
    }
    double *sparseness = lasting((size_t)found.clusters + 1, sizeof *sparseness);
    for (int cluster = 1; cluster <= found.clusters; cluster++)
        sparseness[cluster] = find_inner(&work, cluster);

    double index = 0;
    for (int cluster = 1; cluster <= found.clusters; cluster++) {
        double separation = INFINITY;
        for (int a = 0; a < n; a++)
            for (int b = 0; b < n && found.labels[a] == cluster && work.inner[a]; b++)
                if (found.labels[b] != cluster && work.inner[b])
                    separation = fmin(separation, reach(&work, a, b));
        if (separation < INFINITY)
            index += work.sizes[cluster] * (separation - sparseness[cluster]) /
                     fmax(separation, sparseness[cluster]) / n;
    }
    return index;
}
