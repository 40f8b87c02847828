/* A champion begins as a colony's tour. In a round, threads search regions of the champions, and
 * try parts of another champion in each. Partition crossover then gathers what they and the
 * colonies have found. The record takes the best parts of all champions, and is the round's one
 * evaluation. A champion that has long stood still begins again.
 *
 * The ants earn the rounds, so that their number follows from the evaluations, not from a clock.
 */
#include "champions.h"

#include <stdlib.h>
#include <string.h>

#include <throng/patching.h>
#include <throng/tours.h>

#include "crossover.h"
#include "lin_kernighan.h"
#include "nearness.h"
#include "terrain.h"

enum { MOST_CHAMPIONS = 8, MOST_TASKS = 64 };

typedef struct career {
    int64_t rounds, last_gain;
} career;

typedef struct book {
    int64_t evaluations; /* that have been credited */
    double credit;       /* of effort */
    int64_t ascent_steps;
    career careers[MOST_CHAMPIONS];
} book;

/* The state array, taken apart. */
typedef struct stable {
    const throng_shape *shape;
    book *notes;
    network net;
    double *trend;
    int count;
    circuit tours[MOST_CHAMPIONS], record;
    unsigned char *settled[MOST_CHAMPIONS]; /* whether a search has begun at each node */
} stable;

/* ---- Sizes ---- */

static int network_nodes(const throng_shape *shape)
{
    const int *constants = shape->constants;
    return (constants[MMAS_PLACES] + constants[MMAS_IS_OPEN]) << constants[MMAS_IS_DIRECTED];
}

/* A few gain more from each other than they cost, even if they share a colony, unless there is no
 * time to search them all. */
static int champion_count(const throng_shape *shape)
{
    const double affordable = fmin(4, 6e8 / network_nodes(shape) / network_nodes(shape));
    return (int)fmin(fmax(affordable, shape->constants[MMAS_COLONY_COUNT]), MOST_CHAMPIONS);
}

static int task_count(const throng_shape *shape)
{
    return shape->on_gpu ? MOST_TASKS : MOST_TASKS / 2;
}

/* A round must end well within the time that a checkpoint waits for it. */
static int64_t task_effort(const throng_shape *shape)
{
    return (int64_t)fmin(shape->on_gpu ? 1e5 : 5e4, 25.0 * network_nodes(shape));
}

/* The more cities, the less the ants achieve alone. A GPU's are cheap. */
static double effort_per_ant(const throng_shape *shape)
{
    const double nodes = network_nodes(shape);
    return shape->options[MMAS_DEEP_SEARCH] * nodes * fmin(3, nodes / 500) /
           (shape->on_gpu ? 10 : 1);
}

double mmas_deep_budget(const throng_shape *shape)
{
    const double nodes = network_nodes(shape);
    const double effort = fmin(3e4 * nodes, fmax(1e8, 2000 * nodes));
    return effort * (shape->on_gpu ? 10 : 1) / effort_per_ant(shape);
}

static void *take_bytes(char *state, size_t *used, size_t size)
{
    char *start = state ? state + *used : NULL;
    *used += (size + 7) / 8 * 8;
    return start;
}

/* Returns the bytes. Without `state` it only counts them. */
static size_t lay_out(const throng_shape *shape, char *state, stable *own)
{
    const int nodes = network_nodes(shape);
    size_t used = 0;
    *own = (stable){.shape = shape, .net.nodes = nodes, .count = champion_count(shape)};
    own->notes = take_bytes(state, &used, sizeof(book));
    own->net.tolls = take_bytes(state, &used, (size_t)nodes * sizeof(double));
    own->net.near = take_bytes(state, &used, (size_t)nodes * sizeof *own->net.near);
    own->trend = take_bytes(state, &used, (size_t)nodes * sizeof(double));
    for (int i = 0; i < own->count; i++)
        own->settled[i] = take_bytes(state, &used, (size_t)nodes);
    for (int i = 0; i <= own->count; i++) {
        void *block = take_bytes(state, &used, circuit_bytes(nodes));
        if (block)
            *(i < own->count ? &own->tours[i] : &own->record) = circuit_in(block, nodes);
    }
    return used;
}

size_t mmas_champions_bytes(const throng_shape *shape)
{
    return lay_out(shape, NULL, &(stable){0});
}

/* ---- Between the ants' tours and the network's ---- */

static const int *colony_order(const throng_host_search *search, const network *net, int champion)
{
    const int colony = champion % search->shape->constants[MMAS_COLONY_COUNT];
    return (const int *)search->state[MMAS_SOURCES] + (size_t)colony * 2 * (size_t)net->graph.nodes;
}

static void read_order(const network *net, const int *source, circuit *tour)
{
    const int shift = net->graph.is_directed;
    for (int at = 0; at < net->nodes; at++) {
        tour->order[at] = (source[at >> shift] << shift) + (at & shift);
        tour->position[tour->order[at]] = at;
    }
    for (int at = 0; at < net->nodes; at++)
        tour->legs[at] = edge_length(net, tour->order[at], tour->order[position_after(tour, at)]);
}

static bool takes_absent_road(const network *net, const circuit *tour)
{
    for (int at = 0; at < tour->nodes; at++)
        if (tour->legs[at] >= net->no_road)
            return true;
    return false;
}

/* The gap leads only to a fixed first city, and only a fixed last one leads to it. */
static bool is_road(const void *subject, int from, int to)
{
    const network *net = subject;
    const mmas_ends ends = net->graph.ends;
    const int gap = net->graph.is_open ? net->graph.nodes - 1 : -1;
    if (from == gap || to == gap)
        return from == gap ? ends.first < 0 || to == ends.first
                           : ends.last < 0 || from == ends.last;
    return mmas_length(&net->graph, from, to) < net->no_road;
}

/* Where roads are few, the search may never come upon a tour that keeps to them. */
static void patch_record(const throng_host_search *search, stable *own)
{
    const size_t size = (size_t)own->net.graph.nodes * sizeof(int);
    int *order = takes_absent_road(&own->net, &own->record) ? malloc(size) : NULL;
    if (order && throng_keep_to_roads(is_road, &own->net, own->net.graph.nodes,
                                      memcpy(order, colony_order(search, &own->net, 0), size)))
        read_order(&own->net, order, &own->record);
    free(order);
}

static void write_record(const throng_host_search *search, const stable *own, double *row)
{
    const mmas_graph *graph = &own->net.graph;
    const circuit *tour = &own->record;
    const int shift = graph->is_directed;
    int at = tour->position[(graph->is_open ? graph->nodes - 1 : graph->ends.first) << shift];
    const bool is_backward = graph->is_open && !shift &&
                             (tour->order[position_before(tour, at)] == graph->ends.first ||
                              tour->order[position_after(tour, at)] == graph->ends.last);
    for (int i = 0; i < tour->nodes; i++) {
        const int node = tour->order[at];
        if (!(node & shift) && (i > 0 || !graph->is_open))
            row = mmas_list_cities(own->shape, search->state[MMAS_TERRAIN], node >> shift, row);
        at = is_backward ? position_before(tour, at) : position_after(tour, at);
    }
}

/* ---- A round ---- */

typedef struct task {
    int champion, mate, centre, size;
    double shortest_leg; /* of a coarse region; else 0 */
    uint64_t seed;
    int *covered, covered_count;
    circuit result; /* has no nodes unless the tour has changed */
} task;

typedef struct round_of_tasks {
    const stable *own;
    task tasks[MOST_TASKS];
} round_of_tasks;

static void run_task(void *subject, int item)
{
    round_of_tasks *all = subject;
    const stable *own = all->own;
    task *job = &all->tasks[item];
    region *part = malloc(sizeof *part);
    if (!part)
        return;
    part->net = &own->net;
    part->whole = &own->tours[job->champion];
    const bool is_fine = job->shortest_leg == 0;
    part->mate = is_fine && job->mate != job->champion ? &own->tours[job->mate] : NULL;
    if (is_fine ? cut_fine_region(part, job->centre, job->size)
                : cut_coarse_region(part, job->centre, job->size, job->shortest_leg)) {
        const bool has_changed = search_region(part, is_fine ? own->settled[job->champion] : NULL,
                                               job->seed, task_effort(own->shape));
        void *block = has_changed ? malloc(circuit_bytes(own->net.nodes)) : NULL;
        if (block) {
            job->result = circuit_in(block, own->net.nodes);
            paste_region(part, &job->result);
        }
        job->covered = is_fine ? malloc((size_t)part->tour.nodes * sizeof(int)) : NULL;
        for (; job->covered && job->covered_count < part->tour.nodes; job->covered_count++)
            job->covered[job->covered_count] = part->nodes[job->covered_count].original;
    }
    free(part);
}

static int random_below(throng_host_search *search, int count)
{
    return (int)(search->uniform(search) * count);
}

/* Uniform on a log scale. */
static double between(throng_host_search *search, double low, double high)
{
    return low * pow(high / low, search->uniform(search));
}

static task plan_task(throng_host_search *search, const stable *own, int item)
{
    const double coarse_share = 0.35;
    task job = {.champion = item % own->count};
    const circuit *tour = &own->tours[job.champion];
    job.mate = (job.champion + 1 + random_below(search, own->count - 1)) % own->count;
    job.centre = random_below(search, tour->nodes);
    job.seed = (uint64_t)(search->uniform(search) * 0x1p53);
    /* The first search of a region takes the longest. */
    job.size = REGION_NODES / (own->notes->careers[job.champion].rounds < 2 ? 2 : 1);
    if (search->uniform(search) >= coarse_share)
        return job;
    job.size = (int)between(search, COARSE_NODES / 4.0, COARSE_NODES);
    for (int i = (int)between(search, 2, fmax(4, tour->nodes / 20.0)); i > 0; i--)
        job.shortest_leg = fmax(job.shortest_leg, tour->legs[random_below(search, tour->nodes)]);
    return job;
}

static void take_in(stable *own, int champion, const circuit *other)
{
    career *life = &own->notes->careers[champion];
    if (cross(&own->tours[champion], other) > 0)
        life->last_gain = life->rounds;
}

static void begin_career(const throng_host_search *search, stable *own, int champion)
{
    circuit *tour = &own->tours[champion];
    read_order(&own->net, colony_order(search, &own->net, champion), tour);
    if (takes_absent_road(&own->net, tour) && !takes_absent_road(&own->net, &own->record))
        copy_circuit(tour, &own->record);
    memset(own->settled[champion], 0, (size_t)own->net.nodes);
    own->notes->careers[champion] = (career){0};
}

static bool is_over(const stable *own, career life)
{
    enum { PATIENCE = 4000 }; /* effort for each node */
    const double effort = (double)task_effort(own->shape) * task_count(own->shape) / own->count;
    const int64_t idle = life.rounds - life.last_gain;
    return (double)idle * effort > (double)PATIENCE * own->net.nodes && idle > life.last_gain;
}

static void consult_colonies(const throng_host_search *search, stable *own)
{
    void *block = malloc(circuit_bytes(own->net.nodes));
    for (int i = 0; i < own->count; i++) {
        const career life = own->notes->careers[i];
        if (life.rounds == 0 || is_over(own, life)) {
            begin_career(search, own, i);
            continue;
        }
        if (!block)
            continue;
        circuit colony = circuit_in(block, own->net.nodes);
        read_order(&own->net, colony_order(search, &own->net, i), &colony);
        take_in(own, i, &colony);
    }
    free(block);
}

static void run_round(throng_host_search *search, stable *own)
{
    consult_colonies(search, own);
    round_of_tasks all = {.own = own};
    const int count = task_count(own->shape);
    for (int i = 0; i < count; i++)
        all.tasks[i] = plan_task(search, own, i);
    search->share(search, count, run_task, &all);
    for (const task *job = all.tasks; job < all.tasks + count; job++) {
        if (job->result.nodes)
            take_in(own, job->champion, &job->result);
        for (int i = 0; i < job->covered_count; i++)
            own->settled[job->champion][job->covered[i]] = true;
        free(job->result.legs);
        free(job->covered);
    }
    for (int i = 0; i < own->count; i++) {
        own->notes->careers[i].rounds++;
        cross(&own->record, &own->tours[i]);
    }
}

/* The first rounds each take a slice of the ascent, so that a stop need not wait for all of it. */
static void prepare(const throng_host_search *search, stable *own)
{
    const int first = (int)own->notes->ascent_steps;
    const int end = (int)fmin(ascent_steps(&own->net), first + ceil(4e5 / own->net.nodes));
    read_order(&own->net, colony_order(search, &own->net, 0), &own->record);
    if (ascend(&own->net, &own->record, own->trend, first, end))
        own->notes->ascent_steps = end;
    if (own->notes->ascent_steps == ascent_steps(&own->net))
        patch_record(search, own);
}

int mmas_ask_champions(throng_host_search *search, double *row)
{
    const throng_shape *shape = search->shape;
    stable own;
    lay_out(shape, search->state[MMAS_CHAMPIONS], &own);
    own.net.graph = mmas_graph_in(shape, search->state[MMAS_TERRAIN]);
    own.net.edges =
        (mmas_edge *)((char *)search->state[MMAS_TERRAIN] + mmas_layout_for(shape).edges);
    own.net.no_road = throng_tour_no_road(shape->matrices);
    own.net.width = shape->constants[MMAS_WIDTH];

    book *notes = own.notes;
    const double price = (double)task_count(shape) * (double)task_effort(shape);
    notes->credit += (double)(search->evaluations - notes->evaluations) * effort_per_ant(shape);
    notes->evaluations = search->evaluations;
    /* A turn would cost the colonies the generation in which they begin afresh. */
    const bool is_opening = *(const int32_t *)search->state[MMAS_CENSUS] < shape->population;
    /* A small search might end before it has earned its patching. */
    const bool is_advanced = own.net.no_road < INFINITY && notes->ascent_steps == 0;
    if (is_opening || search->generation == 0 || (notes->credit < price && !is_advanced))
        return 0;
    notes->credit -= price;
    notes->evaluations++;
    if (notes->ascent_steps < ascent_steps(&own.net))
        prepare(search, &own);
    else
        run_round(search, &own);
    write_record(search, &own, row);
    return 1;
}
