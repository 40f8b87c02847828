/* A round trip where roads are few, which a local search would seldom find. It is all inline, so
 * that a method need not link the library.
 *
 * After Karp's patching (1979): each node first gets a successor on a road, which is a matching and
 * may leave several cycles. Random changes of that matching, which seldom add a cycle, join them.
 */
#ifndef THRONG_PATCHING_H
#define THRONG_PATCHING_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <throng/kernel/philox.h>

typedef bool throng_road_test(const void *subject, int from, int to);

typedef struct throng_patching {
    int nodes;
    int *first, *ends; /* of each node's roads */
    int *next, *previous;
    int *marks, *queue;
    int64_t effort; /* that is left */
} throng_patching;

/* Gives `origin` another successor, and one in turn to each node that so loses its own. It takes
 * the shortest such chain, which begins with the road `choice` unless that is negative. */
static inline bool throng_reroute_(throng_patching *own, int origin, int choice)
{
    int *displaced_by = (int *)memset(own->marks, -1, (size_t)own->nodes * sizeof(int));
    own->queue[0] = origin;
    for (int head = 0, count = 1; head < count; head++) {
        int node = own->queue[head];
        const bool is_chosen = head == 0 && choice >= 0;
        const int end = is_chosen ? choice + 1 : own->first[node + 1];
        for (int road = is_chosen ? choice : own->first[node]; road < end; road++, own->effort--) {
            const int loser = own->previous[own->ends[road]];
            if (displaced_by[loser] < 0) {
                displaced_by[loser] = node;
                own->queue[count++] = loser;
            }
        }
        if (displaced_by[origin] < 0)
            continue;
        for (int to = own->next[origin];; node = displaced_by[node]) {
            const int left = own->next[node];
            own->next[node] = to;
            own->previous[to] = node;
            if (node == origin)
                return true;
            to = left;
        }
    }
    return false;
}

static inline int throng_count_cycles_(const throng_patching *own)
{
    int *is_seen = (int *)memset(own->marks, 0, (size_t)own->nodes * sizeof(int));
    int count = 0;
    for (int first = 0; first < own->nodes; first++) {
        count += !is_seen[first];
        for (int node = first; !is_seen[node]; node = own->next[node])
            is_seen[node] = true;
    }
    return count;
}

/* Returns whether one is left. `saved` has room for the successors and the predecessors. */
static inline bool throng_join_cycles_(throng_patching *own, int *saved)
{
    const size_t size = 2 * (size_t)own->nodes * sizeof(int);
    int cycles = throng_count_cycles_(own);
    for (uint32_t trial = 0; cycles > 1 && own->effort > 0; trial++, own->effort -= own->nodes) {
        const throng_words words = throng_philox(0, trial, 0, 0, 0);
        const int node = (int)(words.word[0] % (uint32_t)own->nodes);
        const uint32_t roads = (uint32_t)(own->first[node + 1] - own->first[node]);
        memcpy(saved, own->next, size);
        throng_reroute_(own, node, own->first[node] + (int)(words.word[1] % roads));
        const int count = throng_count_cycles_(own);
        /* A descent alone gets stuck. The odds against a step up go from 2 to 64, and again. */
        const uint32_t odds = 2U << trial / (4 * (uint32_t)own->nodes) % 6;
        if (count <= cycles + (words.word[2] % odds == 0))
            cycles = count;
        else
            memcpy(own->next, saved, size);
    }
    return cycles == 1;
}

/* Changes a round trip of two nodes or more so that it keeps to roads. Its first node stays.
 * Returns false, and leaves it as it is, if a bounded effort finds none, or without memory. */
static inline bool throng_keep_to_roads(throng_road_test *is_road, const void *subject, int nodes,
                                        int *order)
{
    const size_t n = (size_t)nodes;
    int *room = (int *)calloc(n * n + 8 * n, sizeof *room);
    if (!room)
        return false;
    throng_patching own = {nodes,    room + 6 * n, room + 8 * n, room,
                           room + n, room + 2 * n, room + 3 * n, (int64_t)100000 * nodes};
    for (int from = 0, count = 0; from < nodes; own.first[++from] = count)
        for (int to = 0; to < nodes; to++)
            if (to != from && is_road(subject, from, to))
                own.ends[count++] = to;
    for (int i = 0; i < nodes; i++) {
        own.next[order[i]] = order[(i + 1) % nodes];
        own.previous[order[(i + 1) % nodes]] = order[i];
    }
    bool is_found = true;
    for (int node = 0; is_found && node < nodes; node++)
        is_found = is_road(subject, node, own.next[node]) || throng_reroute_(&own, node, -1);
    is_found = is_found && throng_join_cycles_(&own, room + 4 * n);
    for (int i = 1; is_found && i < nodes; i++)
        order[i] = own.next[order[i - 1]];
    free(room);
    return is_found;
}

#endif
