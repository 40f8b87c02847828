#include "basin_tasks.h"

static void find_peaks(throng_workshop *shop, basin_work *work)
{
    const int count = work->graph.count;
    work->uphill = shop_allocate(shop, (size_t)count, sizeof *work->uphill);
    work->higher = shop_allocate(shop, (size_t)count, sizeof *work->higher);
    shop_run(shop, &find_parent, work, count);
    for (int reach = 1; reach < count; reach *= STEPS_PER_CLIMB) {
        shop_run(shop, &climb, work, count);
        int32_t *lower = work->uphill;
        work->uphill = work->higher;
        work->higher = lower;
    }
}

/* Sorts the keys and values that a task makes of each point. */
static void sort_by(throng_workshop *shop, basin_work *work, const throng_task *task, int count)
{
    shop_release(shop, work->keys);
    shop_release(shop, work->values);
    work->keys = shop_allocate(shop, (size_t)count, sizeof *work->keys);
    work->values = shop_allocate(shop, (size_t)count, sizeof *work->values);
    shop_run(shop, task, work, work->graph.count);
    shop_sort(shop, work->keys, work->values, count);
}

static void order_points(throng_workshop *shop, basin_work *work, landscape *land)
{
    sort_by(shop, work, &key_by_density, land->count);
    land->levels = shop_export(shop, work->keys, (size_t)land->count, sizeof *land->levels);
    land->densest = shop_export(shop, work->values, (size_t)land->count, sizeof *land->densest);
}

static void order_crossings(throng_workshop *shop, basin_work *work, landscape *land)
{
    work->counts = work->higher;
    work->chosen = shop_allocate(shop, (size_t)land->count, sizeof *work->chosen);
    shop_run(shop, &choose_crossings, work, land->count);
    const int count = land->crossing_count = shop_scan(shop, work->counts, land->count);
    work->pairs = shop_allocate(shop, (size_t)count, sizeof *work->pairs);
    work->sorted_pairs = shop_allocate(shop, (size_t)count, sizeof *work->sorted_pairs);
    sort_by(shop, work, &list_crossings, count);
    shop_run(shop, &order_pairs, work, count);
    land->passes = shop_export(shop, work->keys, (size_t)count, sizeof *land->passes);
    land->ends = shop_export(shop, work->sorted_pairs, (size_t)count, sizeof *land->ends);
    shop_release(shop, work->chosen);
    shop_release(shop, work->pairs);
    shop_release(shop, work->sorted_pairs);
}

static void number_basins(throng_workshop *shop, const basin_work *work, landscape *land)
{
    int32_t *peak_of = shop_export(shop, work->uphill, (size_t)land->count, sizeof *peak_of);
    land->basins = shop_allocate_on_host(shop, (size_t)land->count, sizeof *land->basins);
    land->peaks = shop_allocate_on_host(shop, (size_t)land->count, sizeof *land->peaks);
    if (shop_works(shop)) {
        for (int i = 0; i < land->count; i++) {
            const int point = land->densest[i];
            if (peak_of[point] == point) {
                land->basins[point] = land->basin_count;
                land->peaks[land->basin_count++] = point;
            }
        }
        for (int point = 0; point < land->count; point++)
            land->basins[point] = land->basins[peak_of[point]];
    }
    free(peak_of);
}

landscape survey(throng_workshop *shop, const neighbourhoods *graph, int scale, bool climbs)
{
    landscape land = {.count = graph->count, .scale = graph->scales[scale]};
    basin_work work = {.graph = *graph,
                       .densities = densities_at(graph, scale),
                       .parent_links = climbs ? graph->link_count : 0};
    find_peaks(shop, &work);
    order_points(shop, &work, &land);
    order_crossings(shop, &work, &land);
    number_basins(shop, &work, &land);
    shop_release(shop, work.uphill);
    shop_release(shop, work.higher);
    shop_release(shop, work.keys);
    shop_release(shop, work.values);
    return land;
}

void free_landscape(landscape *land)
{
    free(land->densest);
    free(land->levels);
    free(land->basins);
    free(land->peaks);
    free(land->passes);
    free(land->ends);
    *land = (landscape){0};
}
