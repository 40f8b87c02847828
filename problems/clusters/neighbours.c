#include "neighbour_tasks.h"

neighbourhoods find_neighbours(throng_queue *queue, const point_tree *tree,
                               const int scales[SCALES])
{
    const int count = tree->count;
    neighbour_work work = {*tree,
                           {.count = count, .link_count = count > LINKS ? LINKS : count - 1}};
    neighbourhoods *found = &work.found;
    memcpy(found->scales, scales, sizeof found->scales);
    found->links = throng_queue_allocate(queue, (size_t)count * LINKS, sizeof *found->links);
    found->lengths = throng_queue_allocate(queue, (size_t)count * LINKS, sizeof *found->lengths);
    found->densities =
        throng_queue_allocate(queue, (size_t)count * SCALES, sizeof *found->densities);
    throng_queue_run_in_lanes(queue, &search_neighbours, &work, leaf_count(tree) * LEAF);
    return *found;
}

void release_neighbours(throng_queue *queue, const neighbourhoods *found)
{
    throng_queue_release(queue, found->links);
    throng_queue_release(queue, found->lengths);
    throng_queue_release(queue, found->densities);
}
