#include "clusters_kernel.h"
#include "merges.h"

enum { NO_REGION = -1 };

static int more_promising_first(const void *first, const void *second)
{
    const ranked_basin *a = first;
    const ranked_basin *b = second;
    if (a->promise != b->promise)
        return a->promise > b->promise ? -1 : 1;
    return a->basin - b->basin;
}

ranked_basin *rank_basins(throng_queue *queue, const merge_tree *tree)
{
    const int count = tree->count + 1;
    ranked_basin *ranking = throng_queue_allocate_on_host(queue, (size_t)count, sizeof *ranking);
    if (!throng_queue_works(queue))
        return ranking;
    for (int basin = 0; basin < count; basin++)
        ranking[basin] = (ranked_basin){-INFINITY, basin};
    for (const merge *at = tree->merges; at < tree->merges + tree->count; at++)
        for (int side = 0; side < 2; side++) {
            double *promise = &ranking[at->summits[side]].promise;
            *promise = fmax(*promise, at->scores[side]);
        }
    qsort(ranking, (size_t)count, sizeof *ranking, more_promising_first);
    return ranking;
}

/* As clusters grow when every one of the regions' peaks is chosen. */
static void grow_regions(const merge_tree *tree, int *parents, const int *regions, double *joins)
{
    for (const merge *at = tree->merges; at < tree->merges + tree->count; at++) {
        const int roots[2] = {root_of(parents, at->ends[0]), root_of(parents, at->ends[1])};
        if (regions[roots[0]] == NO_REGION) {
            parents[roots[0]] = roots[1];
        } else if (regions[roots[1]] == NO_REGION) {
            parents[roots[1]] = roots[0];
        } else {
            for (int side = 0; side < 2; side++) {
                joins[JOIN_REGIONS + side] = regions[roots[side]];
                joins[JOIN_SCORES + side] = at->scores[side];
            }
            joins += JOIN_COLUMNS;
        }
    }
}

void draw_regions(throng_queue *queue, const merge_tree *tree, const ranked_basin *ranking,
                  int count, double *joins, landscape *land)
{
    int *parents = throng_queue_allocate_on_host(queue, (size_t)land->basin_count, sizeof *parents);
    int *regions = throng_queue_allocate_on_host(queue, (size_t)land->basin_count, sizeof *regions);
    if (throng_queue_works(queue)) {
        for (int rank = 0; rank < land->basin_count; rank++) {
            parents[rank] = rank;
            regions[ranking[rank].basin] = rank < count ? rank : NO_REGION;
        }
        grow_regions(tree, parents, regions, joins);
        for (int point = 0; point < land->count; point++)
            land->basins[point] = regions[root_of(parents, land->basins[point])];
    }
    free(parents);
    free(regions);
}
