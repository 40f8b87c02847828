#include "tree_tasks.h"

static void order_points(throng_queue *queue, tree_work *work)
{
    const point_tree *tree = &work->tree;
    work->splits = throng_queue_allocate(queue, (size_t)leaf_count(tree), sizeof *work->splits);
    work->keys = throng_queue_allocate(queue, (size_t)tree->count, sizeof *work->keys);
    throng_queue_run(queue, &number_points, work, tree->count);
    /* In a plane, four slabs and then four the other way are as good as four halvings. The last
     * sort is then for the lanes, which do best with points close together. */
    const int levels_per_sort = tree->dim <= 2 ? 2 : 1;
    for (work->level = 0; work->level <= tree->depth; work->level += levels_per_sort) {
        throng_queue_run(queue, &choose_split, work, (tree->count - 1) / node_size(work) + 1);
        throng_queue_run(queue, &key_by_split, work, tree->count);
        throng_queue_sort(queue, work->keys, tree->order, tree->count);
    }
    throng_queue_release(queue, work->splits);
    throng_queue_release(queue, work->keys);
}

point_tree build_tree(throng_queue *queue, const double *points, int count, int dim)
{
    tree_work work = {.tree = {.count = count, .dim = dim}};
    point_tree *tree = &work.tree;
    while (1 << tree->depth < leaf_count(tree))
        tree->depth++;
    const size_t row_bytes = (size_t)dim * sizeof *points;
    work.points = throng_queue_import(queue, points, (size_t)count, row_bytes);
    tree->order = throng_queue_allocate(queue, (size_t)count, sizeof *tree->order);
    order_points(queue, &work);

    tree->leaves = throng_queue_allocate(queue, (size_t)leaf_count(tree) * LEAF, row_bytes);
    tree->boxes = throng_queue_allocate(queue, (size_t)2 << tree->depth, 2 * row_bytes);
    throng_queue_run(queue, &fill_leaves, &work, leaf_count(tree) * LEAF);
    throng_queue_run(queue, &box_leaves, &work, 1 << tree->depth);
    for (work.level = tree->depth - 1; work.level >= 0; work.level--)
        throng_queue_run(queue, &box_nodes, &work, 1 << work.level);
    throng_queue_release(queue, work.points);
    return work.tree;
}

void release_tree(throng_queue *queue, const point_tree *tree)
{
    throng_queue_release(queue, tree->order);
    throng_queue_release(queue, tree->leaves);
    throng_queue_release(queue, tree->boxes);
}
