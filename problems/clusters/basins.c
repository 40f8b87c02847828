#include "basin_tasks.h"

static void climb_to_peaks(throng_queue *queue, basin_work *work)
{
    const int count = work->graph.count;
    work->uphill = throng_queue_allocate(queue, (size_t)count, sizeof *work->uphill);
    work->higher = throng_queue_allocate(queue, (size_t)count, sizeof *work->higher);
    throng_queue_run(queue, &find_parent, work, count);
    for (int reach = 1; reach < count; reach *= STEPS_PER_CLIMB) {
        throng_queue_run(queue, &climb, work, count);
        int32_t *lower = work->uphill;
        work->uphill = work->higher;
        work->higher = lower;
    }
}

/* Sorts the keys and values that a task makes of each point. */
static void sort_by(throng_queue *queue, basin_work *work, const throng_task *task, int count)
{
    throng_queue_release(queue, work->keys);
    throng_queue_release(queue, work->values);
    work->keys = throng_queue_allocate(queue, (size_t)count, sizeof *work->keys);
    work->values = throng_queue_allocate(queue, (size_t)count, sizeof *work->values);
    throng_queue_run(queue, task, work, work->graph.count);
    throng_queue_sort(queue, work->keys, work->values, count);
}

static void order_points(throng_queue *queue, basin_work *work, landscape *land)
{
    sort_by(queue, work, &key_by_density, land->count);
    land->levels =
        throng_queue_export(queue, work->keys, (size_t)land->count, sizeof *land->levels);
    land->densest =
        throng_queue_export(queue, work->values, (size_t)land->count, sizeof *land->densest);
}

static void order_crossings(throng_queue *queue, basin_work *work, landscape *land)
{
    work->counts = work->higher;
    work->chosen = throng_queue_allocate(queue, (size_t)land->count, sizeof *work->chosen);
    throng_queue_run(queue, &choose_crossings, work, land->count);
    const int count = land->crossing_count = throng_queue_scan(queue, work->counts, land->count);
    work->pairs = throng_queue_allocate(queue, (size_t)count, sizeof *work->pairs);
    work->sorted_pairs = throng_queue_allocate(queue, (size_t)count, sizeof *work->sorted_pairs);
    sort_by(queue, work, &list_crossings, count);
    throng_queue_run(queue, &order_pairs, work, count);
    land->passes = throng_queue_export(queue, work->keys, (size_t)count, sizeof *land->passes);
    land->ends = throng_queue_export(queue, work->sorted_pairs, (size_t)count, sizeof *land->ends);
    throng_queue_release(queue, work->chosen);
    throng_queue_release(queue, work->pairs);
    throng_queue_release(queue, work->sorted_pairs);
}

static void number_basins(throng_queue *queue, const basin_work *work, landscape *land)
{
    int32_t *peak_of =
        throng_queue_export(queue, work->uphill, (size_t)land->count, sizeof *peak_of);
    land->basins = throng_queue_allocate_on_host(queue, (size_t)land->count, sizeof *land->basins);
    land->peaks = throng_queue_allocate_on_host(queue, (size_t)land->count, sizeof *land->peaks);
    if (throng_queue_works(queue)) {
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

landscape survey(throng_queue *queue, const neighbourhoods *graph, int scale, bool climbs)
{
    landscape land = {.count = graph->count, .scale = graph->scales[scale]};
    basin_work work = {.graph = *graph,
                       .densities = densities_at(graph, scale),
                       .parent_links = climbs ? graph->link_count : 0};
    climb_to_peaks(queue, &work);
    order_points(queue, &work, &land);
    order_crossings(queue, &work, &land);
    number_basins(queue, &work, &land);
    throng_queue_release(queue, work.uphill);
    throng_queue_release(queue, work.higher);
    throng_queue_release(queue, work.keys);
    throng_queue_release(queue, work.values);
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
