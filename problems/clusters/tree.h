/* A k-d tree without pointers, and the distances from lanes of its points to the others.
 *
 * The points lie in the tree's order, 32 to a leaf, and a leaf holds each coordinate in a row of
 * its own. Node 1 is the root and node i has the children 2i and 2i + 1, so leaf l is node 2^depth
 * + l.
 */
#ifndef CLUSTERS_TREE_H
#define CLUSTERS_TREE_H

#include <throng/detail/task.h>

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

/* The first coordinate of a point. The others follow LEAF apart. */
THRONG_TASK_FUNCTION double *point_at(const point_tree *tree, int place)
{
    return tree->leaves + (size_t)(place / LEAF) * tree->dim * LEAF + place % LEAF;
}

THRONG_TASK_FUNCTION double *box_of(const point_tree *tree, int node)
{
    return tree->boxes + (size_t)node * 2 * tree->dim;
}

/* Squared distances from the lanes' points, which start at place `own`, to a block of others. */
THRONG_TASK_FUNCTION void measure_block(const point_tree *tree, int own, int block_start,
                                        double squares[BLOCK][THRONG_LANES])
{
    const double *queries = point_at(tree, own);
    const double *others = point_at(tree, block_start);
    THRONG_UNROLLED
    for (int j = 0; j < BLOCK; j++)
        THRONG_EACH_LANE (lane)
            squares[j][lane] = 0;
    for (int d = 0; d < tree->dim; d++, queries += LEAF, others += LEAF) {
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
point_tree build_tree(throng_workshop *shop, const double *points, int count, int dim);
void release_tree(throng_workshop *shop, const point_tree *tree);
#endif

#endif
