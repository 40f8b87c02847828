/* Follows each point uphill in density to its peak, and lists the links that cross from one peak's
 * basin to another's. Positive floats sort as their bits do, so two make a key. */
#ifndef CLUSTERS_BASIN_TASKS_H
#define CLUSTERS_BASIN_TASKS_H

#include "neighbours.h"

enum { STEPS_PER_CLIMB = 16 };

typedef struct basin_work {
    neighbourhoods graph;
    const density *densities;
    int parent_links; /* how many of a point's links may lead uphill */
    int32_t *uphill;  /* a point on the way to the peak; in the end, the peak */
    int32_t *higher;  /* the same after one more climb */
    int32_t *counts;  /* of each point's crossings, and then their running sums */
    uint64_t *keys;
    int32_t *values;
    int32_t *ends; /* two peaks to a crossing */
} basin_work;

THRONG_TASK_FUNCTION uint64_t key_of(float first, float second)
{
    return (uint64_t)throng_bits_of_float(first) << 32 | throng_bits_of_float(second);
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

/* A bit for each link that is the point's first into some other basin. */
THRONG_TASK_FUNCTION unsigned first_crossings(const basin_work *work, int point, int peaks[LINKS])
{
    const int own = work->uphill[point];
    unsigned firsts = 0;
    for (int i = 0; i < work->graph.link_count; i++) {
        peaks[i] = work->uphill[work->graph.links[point * LINKS + i]];
        bool known = peaks[i] == own;
        for (int earlier = 0; earlier < i && !known; earlier++)
            known = peaks[earlier] == peaks[i];
        firsts |= (unsigned)!known << i;
    }
    return firsts;
}

THRONG_TASK(count_crossings, basin_work)
{
    int peaks[LINKS];
    work->counts[item] = __builtin_popcount(first_crossings(work, item, peaks));
}

/* A crossing weighs the most of its length and its ends' radii; among equals the shorter comes
 * first. Of a point's crossings into one basin, only the lightest can matter. */
THRONG_TASK(list_crossings, basin_work)
{
    int peaks[LINKS];
    const unsigned firsts = first_crossings(work, item, peaks);
    int place = item ? work->counts[item - 1] : 0;
    for (int first = 0; firsts >> first; first++) {
        if (!(firsts >> first & 1))
            continue;
        uint64_t lightest = UINT64_MAX;
        for (int i = first; i < work->graph.link_count; i++) {
            const int link = item * LINKS + i;
            const float length = work->graph.lengths[link];
            const double radius = throng_greatest(work->densities[item].radius,
                                                  work->densities[work->graph.links[link]].radius);
            const uint64_t key = key_of((float)throng_greatest(radius, length), length);
            lightest = peaks[i] == peaks[first] && key < lightest ? key : lightest;
        }
        work->keys[place] = lightest;
        work->values[place++] = item * LINKS + first;
    }
}

THRONG_TASK(find_ends, basin_work)
{
    const int link = work->values[item];
    work->ends[2 * (size_t)item] = work->uphill[link / LINKS];
    work->ends[2 * (size_t)item + 1] = work->uphill[work->graph.links[link]];
}

#endif
