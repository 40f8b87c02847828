/* Builds a tree a level at a time: one sort splits all the nodes of a level. */
#ifndef CLUSTERS_TREE_TASKS_H
#define CLUSTERS_TREE_TASKS_H

#include "tree.h"

typedef struct split {
    double origin; /* keys are floats, so they are taken from a point of the node */
    int axis;
} split;

typedef struct tree_work {
    point_tree tree;
    const double *points;
    int level;
    split *splits;
    uint64_t *keys;
} tree_work;

THRONG_TASK_FUNCTION int node_size(const tree_work *work)
{
    return LEAF << (work->tree.depth - work->level);
}

THRONG_TASK_FUNCTION double coordinate(const tree_work *work, int place, int d)
{
    return work->points[(size_t)work->tree.order[place] * work->tree.dim + d];
}

THRONG_TASK(number_points, tree_work)
{
    work->tree.order[item] = item;
}

/* The axis along which a sample of the node's points varies most. */
THRONG_TASK(choose_split, tree_work)
{
    enum { SAMPLE = 32 };
    const int first = item * node_size(work);
    const int left = work->tree.count - first;
    const int size = left < node_size(work) ? left : node_size(work);
    double widest = -1;
    for (int d = 0; d < work->tree.dim; d++) {
        const double origin = coordinate(work, first + size / 2, d);
        double sum = 0;
        double squares = 0;
        for (int i = 0; i < SAMPLE; i++) {
            const double offset = coordinate(work, first + i * size / SAMPLE, d) - origin;
            sum += offset;
            squares += offset * offset;
        }
        const double spread = squares - sum * sum / SAMPLE;
        if (d == 0 || spread > widest) {
            widest = spread;
            work->splits[item].origin = origin;
            work->splits[item].axis = d;
        }
    }
}

THRONG_TASK(key_by_split, tree_work)
{
    const int node = item / LEAF >> (work->tree.depth - work->level);
    const split chosen = work->splits[node];
    const uint32_t bits =
        throng_bits_of_float((float)(coordinate(work, item, chosen.axis) - chosen.origin));
    const uint32_t sign = 0x80000000U;
    work->keys[item] = (uint64_t)node << 32 | (bits & sign ? ~bits : bits | sign);
}

THRONG_TASK(fill_leaves, tree_work)
{
    const int place = item < work->tree.count ? item : work->tree.count - 1;
    for (int d = 0; d < work->tree.dim; d++)
        point_at(&work->tree, item)[d * BLOCK] = coordinate(work, place, d);
}

/* A leaf past the last point gets an empty box, which is infinitely far from everything. */
THRONG_TASK(box_leaves, tree_work)
{
    const point_tree *tree = &work->tree;
    double *box = box_of(tree, (1 << tree->depth) + item);
    for (int d = 0; d < tree->dim; d++) {
        double low = INFINITY;
        double high = -INFINITY;
        for (int i = 0; i < LEAF && item < leaf_count(tree); i++) {
            low = throng_least(low, point_at(tree, item * LEAF + i)[d * BLOCK]);
            high = throng_greatest(high, point_at(tree, item * LEAF + i)[d * BLOCK]);
        }
        box[d] = low;
        box[tree->dim + d] = high;
    }
}

THRONG_TASK(box_nodes, tree_work)
{
    const int dim = work->tree.dim;
    const int node = (1 << work->level) + item;
    double *box = box_of(&work->tree, node);
    const double *left = box_of(&work->tree, 2 * node);
    const double *right = box_of(&work->tree, 2 * node + 1);
    for (int d = 0; d < dim; d++) {
        box[d] = throng_least(left[d], right[d]);
        box[dim + d] = throng_greatest(left[dim + d], right[dim + d]);
    }
}

#endif
