/* Follows each point uphill in density to its peak, and lists the links that cross from one peak's
 * basin to another's. Positive floats sort as their bits do, so two make a key. */
#ifndef CLUSTERS_BASIN_TASKS_H
#define CLUSTERS_BASIN_TASKS_H

#include "basins.h"

enum { STEPS_PER_CLIMB = 16 };

typedef struct basin_work {
    neighbourhoods graph;
    const density *densities;
    int parent_links; /* how many of a point's links may lead uphill */
    int32_t *uphill;  /* a point on the way to the peak; in the end, the peak */
    int32_t *higher;  /* the same after one more climb */
    uint16_t *chosen; /* a bit for each of a point's links that is kept as a crossing */
    int32_t *counts;  /* of each point's crossings, and then their running sums */
    uint64_t *keys;
    int32_t *values;
    point_pair *pairs, *sorted_pairs;
} basin_work;

THRONG_TASK_FUNCTION uint64_t key_of(float first, float second)
{
    return (uint64_t)throng_bits_of_float(first) << 32 | throng_bits_of_float(second);
}

THRONG_TASK_FUNCTION int lowest_bit(unsigned bits)
{
    return 31 - __builtin_clz(bits & -bits);
}

/* The nearest denser neighbour within the point's radius. */
THRONG_TASK(find_parent, basin_work)
{
    const float radius = work->densities[item].radius;
    int parent = item;
    for (int i = 0; i < work->parent_links && parent == item; i++) {
        const int link = item * LINKS + i;
        const int other = work->graph.links[link];
        const float other_radius = work->densities[other].radius;
        const bool denser = other_radius < radius || (other_radius == radius && other < item);
        parent = denser && work->graph.lengths[link] <= radius ? other : item;
    }
    work->uphill[item] = parent;
}

THRONG_TASK(climb, basin_work)
{
    int point = work->uphill[item];
    for (int step = 1; step < STEPS_PER_CLIMB && work->uphill[point] != point; step++)
        point = work->uphill[point];
    work->higher[item] = point;
}

THRONG_TASK(key_by_density, basin_work)
{
    work->keys[item] = key_of(work->densities[item].radius, work->densities[item].evenness);
    work->values[item] = item;
}

/* A crossing weighs the most of its length and its ends' radii; among equals the shorter comes
 * first. Of a point's crossings into one basin, only the lightest can matter. */
THRONG_TASK_FUNCTION uint64_t weigh(const basin_work *work, int point, int link)
{
    const float length = work->graph.lengths[link];
    const double radius = throng_greatest(work->densities[point].radius,
                                          work->densities[work->graph.links[link]].radius);
    return key_of((float)throng_greatest(radius, length), length);
}

THRONG_TASK(choose_crossings, basin_work)
{
    int peaks[LINKS];
    unsigned open = 0; /* a bit for each link that crosses and is yet to be weighed */
    for (int i = 0; i < work->graph.link_count; i++) {
        peaks[i] = work->uphill[work->graph.links[item * LINKS + i]];
        open |= (unsigned)(peaks[i] != work->uphill[item]) << i;
    }
    unsigned chosen = 0;
    while (open) {
        const int peak = peaks[lowest_bit(open)];
        unsigned rivals = 0;
        for (int i = 0; i < work->graph.link_count; i++)
            rivals |= (unsigned)(peaks[i] == peak) << i;
        open &= ~rivals;
        uint64_t lightest = UINT64_MAX;
        int winner = 0;
        for (; rivals; rivals &= rivals - 1) {
            const uint64_t key = weigh(work, item, item * LINKS + lowest_bit(rivals));
            winner = key < lightest ? lowest_bit(rivals) : winner;
            lightest = key < lightest ? key : lightest;
        }
        chosen |= 1U << winner;
    }
    work->chosen[item] = (uint16_t)chosen;
    work->counts[item] = __builtin_popcount(chosen);
}

THRONG_TASK(list_crossings, basin_work)
{
    int place = item ? work->counts[item - 1] : 0;
    for (unsigned chosen = work->chosen[item]; chosen; chosen &= chosen - 1, place++) {
        const int link = item * LINKS + lowest_bit(chosen);
        work->keys[place] = weigh(work, item, link);
        work->values[place] = place;
        work->pairs[place].points[0] = item;
        work->pairs[place].points[1] = work->graph.links[link];
    }
}

THRONG_TASK(order_pairs, basin_work)
{
    work->sorted_pairs[item] = work->pairs[work->values[item]];
}

#endif
