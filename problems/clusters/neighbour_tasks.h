/* Exact nearest neighbours. The lanes hold points of one leaf, which walk the tree together and
 * enter a node if any of them must.
 *
 * A neighbour is one double: its squared distance, with its place in the lowest 24 bits. So a
 * sorted list of them takes a newcomer by minima and maxima alone, with no branch to split the
 * lanes, and ties go to the lower place.
 */
#ifndef CLUSTERS_NEIGHBOUR_TASKS_H
#define CLUSTERS_NEIGHBOUR_TASKS_H

#include "neighbours.h"

typedef struct neighbour_work {
    point_tree tree;
    neighbourhoods found;
} neighbour_work;

typedef double neighbour_lists[NEIGHBOURS][THRONG_LANES];

enum { PLACE_MASK = (1 << 24) - 1 };

THRONG_TASK_FUNCTION double with_place(double square, int place)
{
    const uint64_t bits = throng_bits_of_double(square) & ~(uint64_t)PLACE_MASK;
    return throng_double_of_bits(bits | (uint64_t)place);
}

THRONG_TASK_FUNCTION bool may_hold_neighbours(const point_tree *tree, int own, int node,
                                              const double *bounds)
{
    const double *queries = point_at(tree, own);
    const double *box = box_of(tree, node);
    double squares[THRONG_LANES] = {0};
    for (int d = 0; d < tree->dim; d++, queries += BLOCK)
        THRONG_EACH_LANE (lane) {
            const double x = queries[lane];
            const double gap = x - throng_least(throng_greatest(x, box[d]), box[tree->dim + d]);
            squares[lane] += gap * gap;
        }
    THRONG_EACH_LANE (lane)
        squares[lane] = with_place(squares[lane], 0);
    return throng_any_below(squares, bounds);
}

THRONG_TASK_FUNCTION void admit(neighbour_lists lists, const double *newcomers)
{
    THRONG_UNROLLED
    for (int rank = NEIGHBOURS - 1; rank > 0; rank--)
        THRONG_EACH_LANE (lane)
            lists[rank][lane] = throng_least(
                lists[rank][lane], throng_greatest(lists[rank - 1][lane], newcomers[lane]));
    THRONG_EACH_LANE (lane)
        lists[0][lane] = throng_least(lists[0][lane], newcomers[lane]);
}

/* Measures a block, unless its first coordinates already show it to be too far. */
THRONG_TASK_FUNCTION bool comes_near(const point_tree *tree, int own, int start,
                                     const double *bounds, block_squares squares)
{
    enum { STRETCH = 16 };
    clear_squares(squares);
    for (int d = 0; d < tree->dim; d += STRETCH) {
        add_squares(tree, own, start, d, d + STRETCH < tree->dim ? d + STRETCH : tree->dim,
                    squares);
        double least[THRONG_LANES];
        THRONG_EACH_LANE (lane) {
            double square = squares[0][lane];
            THRONG_UNROLLED
            for (int j = 1; j < BLOCK; j++)
                square = throng_least(square, squares[j][lane]);
            least[lane] = with_place(square, 0);
        }
        if (!throng_any_below(least, bounds))
            return false;
    }
    return true;
}

THRONG_TASK_FUNCTION void search_leaf(const point_tree *tree, int own, int leaf,
                                      neighbour_lists lists)
{
    for (int start = leaf * LEAF; start < (leaf + 1) * LEAF; start += BLOCK) {
        block_squares squares;
        if (!comes_near(tree, own, start, lists[NEIGHBOURS - 1], squares))
            continue;
        THRONG_UNROLLED
        for (int j = 0; j < BLOCK; j++) {
            double newcomers[THRONG_LANES];
            THRONG_EACH_LANE (lane)
                newcomers[lane] = with_place(squares[j][lane], start + j);
            if (leaf == own / LEAF) /* a point is not its own neighbour */
                THRONG_EACH_LANE (lane)
                    newcomers[lane] = own + lane == start + j ? INFINITY : newcomers[lane];
            if (throng_any_below(newcomers, lists[NEIGHBOURS - 1]) && start + j < tree->count)
                admit(lists, newcomers);
        }
    }
}

/* Visit v goes to the leaf whose number differs from the lanes' own in the bits of v: first their
 * own leaf, then its sibling, then their parent's sibling, and so on. That needs no stack. */
THRONG_TASK_FUNCTION void search_tree(const point_tree *tree, int own, neighbour_lists lists)
{
    const int leaves = 1 << tree->depth;
    int height = 0; /* of the node whose first leaf is visited */
    for (int visit = 0; visit < leaves;) {
        const int leaf = own / LEAF ^ visit;
        if (may_hold_neighbours(tree, own, (leaves + leaf) >> height, lists[NEIGHBOURS - 1])) {
            if (height > 0) {
                height--;
                continue;
            }
            search_leaf(tree, own, leaf, lists);
        }
        visit += 1 << height;
        while (!(visit >> height & 1))
            height++;
    }
}

THRONG_TASK_FUNCTION void keep_neighbours(const neighbourhoods *found, int point, int lane,
                                          neighbour_lists lists, neighbour_lists distances)
{
    double nearer = 0; /* the sum of their distances */
    THRONG_UNROLLED
    for (int rank = 0; rank < NEIGHBOURS; rank++) {
        const double distance = distances[rank][lane];
        if (rank < LINKS) {
            const size_t link = (size_t)point * LINKS + rank;
            found->links[link] = (int32_t)(throng_bits_of_double(lists[rank][lane]) & PLACE_MASK);
            found->lengths[link] = (float)distance;
        }
        THRONG_UNROLLED
        for (int scale = 0; scale < SCALES; scale++)
            if (rank + 1 == found->scales[scale]) {
                density *own = &densities_at(found, scale)[point];
                own->radius = (float)((nearer + distance) / (rank + 1));
                own->evenness = rank ? (float)(nearer / (rank * distance)) : 0;
            }
        nearer += distance;
    }
}

THRONG_TASK(search_neighbours, neighbour_work)
{
    const double nobody = 0x1p1000; /* finite, so that empty nodes lie beyond it */
    const double shortest = 0x1p-126;
    const int own = item * THRONG_LANES;
    neighbour_lists lists;
    THRONG_UNROLLED
    for (int rank = 0; rank < NEIGHBOURS; rank++)
        THRONG_EACH_LANE (lane)
            lists[rank][lane] = nobody;
    search_tree(&work->tree, own, lists);

    neighbour_lists distances;
    THRONG_UNROLLED
    for (int rank = 0; rank < NEIGHBOURS; rank++)
        THRONG_EACH_LANE (lane)
            distances[rank][lane] = throng_least(
                throng_greatest(sqrt(with_place(lists[rank][lane], 0)), shortest), 1 / shortest);
    for (int lane = 0; lane < THRONG_LANES && own + lane < work->tree.count; lane++)
        keep_neighbours(&work->found, own + lane, lane, lists, distances);
}

#endif
