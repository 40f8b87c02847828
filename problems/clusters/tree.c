#include "tree_tasks.h"

static void order_points(throng_workshop *shop, tree_work *work)
{
    const point_tree *tree = &work->tree;
    work->splits = shop_allocate(shop, (size_t)leaf_count(tree), sizeof *work->splits);
    work->keys = shop_allocate(shop, (size_t)tree->count, sizeof *work->keys);
    shop_run(shop, &number_points, work, tree->count);
    /* In a plane, four slabs and then four the other way are as good as four halvings. The last
     * sort is then for the lanes, which do best with points close together. */
    const int levels_per_sort = tree->dim <= 2 ? 2 : 1;
    for (work->level = 0; work->level <= tree->depth; work->level += levels_per_sort) {
        shop_run(shop, &choose_split, work, (tree->count - 1) / node_size(work) + 1);
        shop_run(shop, &key_by_split, work, tree->count);
        shop_sort(shop, work->keys, tree->order, tree->count);
    }
    shop_release(shop, work->splits);
    shop_release(shop, work->keys);
}

point_tree build_tree(throng_workshop *shop, const double *points, int count, int dim)
{
    tree_work work = {.tree = {.count = count, .dim = dim}};
    point_tree *tree = &work.tree;
    while (1 << tree->depth < leaf_count(tree))
        tree->depth++;
    const size_t row_bytes = (size_t)dim * sizeof *points;
    work.points = shop_import(shop, points, (size_t)count, row_bytes);
    tree->order = shop_allocate(shop, (size_t)count, sizeof *tree->order);
    order_points(shop, &work);

    tree->leaves = shop_allocate(shop, (size_t)leaf_count(tree) * LEAF, row_bytes);
    tree->boxes = shop_allocate(shop, (size_t)2 << tree->depth, 2 * row_bytes);
    shop_run(shop, &fill_leaves, &work, leaf_count(tree) * LEAF);
    shop_run(shop, &box_leaves, &work, 1 << tree->depth);
    for (work.level = tree->depth - 1; work.level >= 0; work.level--)
        shop_run(shop, &box_nodes, &work, 1 << work.level);
    shop_release(shop, work.points);
    return work.tree;
}

void release_tree(throng_workshop *shop, const point_tree *tree)
{
    shop_release(shop, tree->order);
    shop_release(shop, tree->leaves);
    shop_release(shop, tree->boxes);
}
