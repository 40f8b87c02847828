#include "neighbour_tasks.h"

neighbourhoods find_neighbours(throng_workshop *shop, const point_tree *tree,
                               const int scales[SCALES])
{
    const int count = tree->count;
    neighbour_work work = {*tree,
                           {.count = count, .link_count = count > LINKS ? LINKS : count - 1}};
    neighbourhoods *found = &work.found;
    memcpy(found->scales, scales, sizeof found->scales);
    found->links = shop_allocate(shop, (size_t)count * LINKS, sizeof *found->links);
    found->lengths = shop_allocate(shop, (size_t)count * LINKS, sizeof *found->lengths);
    found->densities = shop_allocate(shop, (size_t)count * SCALES, sizeof *found->densities);
    shop_run_in_lanes(shop, &search_neighbours, &work, leaf_count(tree) * LEAF);
    return *found;
}

void release_neighbours(throng_workshop *shop, const neighbourhoods *found)
{
    shop_release(shop, found->links);
    shop_release(shop, found->lengths);
    shop_release(shop, found->densities);
}
