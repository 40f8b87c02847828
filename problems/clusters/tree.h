/* A k-d tree without pointers, and the distances from lanes of its points to the others.
 *
 * The points lie in the tree's order, 32 to a leaf, and each block of 8 holds a coordinate in a row
 * of its own. Node 1 is the root and node i has the children 2i and 2i + 1, so leaf l is node
 * 2^depth + l.
 */
#ifndef CLUSTERS_TREE_H
#define CLUSTERS_TREE_H

#include <throng/kernel/task.h>
#ifndef __CUDACC_RTC__
#include <throng/queue.h>
#endif

enum { LEAF = 32, BLOCK = 8 /* points whose distances are summed side by side */ };

typedef struct point_tree {
    int count, dim, depth;
    int32_t *order; /* for each place, which of the given points lies there */
    double *leaves; /* the last one is filled up with copies of the last point */
    double *boxes;  /* of each node: the least coordinates, then the greatest */
} point_tree;

THRONG_TASK_FUNCTION int leaf_count(const point_tree *tree)
{
    return (tree->count + LEAF - 1) / LEAF;
}

/* The first coordinate of a point. The others follow BLOCK apart. */
THRONG_TASK_FUNCTION double *point_at(const point_tree *tree, int place)
{
    return tree->leaves + (size_t)(place / BLOCK) * tree->dim * BLOCK + place % BLOCK;
}

THRONG_TASK_FUNCTION double *box_of(const point_tree *tree, int node)
{
    return tree->boxes + (size_t)node * 2 * tree->dim;
}

/* Squared distances from the lanes' points to a block of others. */
typedef double block_squares[BLOCK][THRONG_LANES];

THRONG_TASK_FUNCTION void clear_squares(block_squares squares)
{
    THRONG_UNROLLED
    for (int j = 0; j < BLOCK; j++)
        THRONG_EACH_LANE (lane)
            squares[j][lane] = 0;
}

/* Adds the coordinates from `first` up to `end`. The lanes' points start at the place `own`. */
THRONG_TASK_FUNCTION void add_squares(const point_tree *tree, int own, int block_start, int first,
                                      int end, block_squares squares)
{
    const double *queries = point_at(tree, own) + first * BLOCK;
    const double *others = point_at(tree, block_start) + first * BLOCK;
    for (int d = first; d < end; d++, queries += BLOCK, others += BLOCK) {
        THRONG_UNROLLED
        for (int j = 0; j < BLOCK; j++)
            THRONG_EACH_LANE (lane) {
                const double gap = queries[lane] - others[j];
                squares[j][lane] += gap * gap;
            }
    }
}

#ifndef __CUDACC_RTC__
/* `points` are rows on the host. Call release_tree whatever the outcome. */
point_tree build_tree(throng_queue *queue, const double *points, int count, int dim);
void release_tree(throng_queue *queue, const point_tree *tree);
#endif

#endif
