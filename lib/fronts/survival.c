/* The rules of survival on the host. gpu/survival_rules.cu has those that a card takes too. */
#include <throng/detail/directions.h>
#include <throng/support/survival.h>

#include "heap.h"
#include "hypervolume.h"
#include "ranks.h"

/* The feasible rows of the fronts that survive, in whole or in part. */
typedef struct contest {
    cost_rows rows;
    int32_t *order; /* front by front, and within each lexicographic */
    const int32_t *ranks;
    const int32_t *starts; /* of each front in that, and their end */
    int front_count, count, keep;
} contest;

size_t throng_survival_bytes(int count, int objectives)
{
    const size_t of_own = 12 * sizeof(double) + (size_t)objectives * sizeof(double);
    const size_t of_ranking = ranking_bytes(objectives);
    const size_t of_volume =
        objectives <= THRONG_MOST_EXACT_OBJECTIVES ? hypervolume_bytes(objectives) : 0;
    return ((size_t)count + THRONG_MAX_OBJECTIVES) *
           (of_own + (of_ranking > of_volume ? of_ranking : of_volume));
}

/* ---- Crowding distance (Deb and others, 2002) ---- */

static void order_by_crowding(const contest *own, work_room room)
{
    double *nearness = TAKE(room, own->rows.count, double); /* minus the distance */
    int32_t *sorted = TAKE(room, own->count, int32_t);
    for (int front = 0; front < own->front_count; front++) {
        int32_t *members = own->order + own->starts[front];
        const int count = own->starts[front + 1] - own->starts[front];
        for (int i = 0; i < count; i++)
            nearness[sorted[i] = members[i]] = 0;
        for (int m = 0; m < own->rows.objectives && count > 2; m++) {
            const double *costs = own->rows.costs + m;
            const size_t stride = (size_t)own->rows.objectives;
            if (m > 0)
                sort_by_numbers(costs, stride, sorted, count, room);
            const double span =
                costs[(size_t)sorted[count - 1] * stride] - costs[(size_t)sorted[0] * stride];
            if (span == 0)
                continue;
            nearness[sorted[0]] = nearness[sorted[count - 1]] = -INFINITY;
            for (int i = 1; i < count - 1; i++)
                nearness[sorted[i]] -= (costs[(size_t)sorted[i + 1] * stride] -
                                        costs[(size_t)sorted[i - 1] * stride]) /
                                       span;
        }
        if (count > 2)
            sort_by_numbers(nearness, 1, members, count, room);
    }
}

/* ---- Reference directions (Deb and Jain, 2014) ---- */

static cost_scale scale_by_ends(const contest *own)
{
    const int count = own->starts[1];
    const cost_scale range = cost_range(own->rows, own->order, count);
    cost_scale scale = range;
    for (int m = 0; m < own->rows.objectives; m++) {
        double least = INFINITY;
        for (int i = 0; i < count; i++) {
            const double *costs = row_at(own->rows, own->order[i]);
            const double distance =
                throng_distance_from_end(costs, own->rows.objectives, m, range.ideal, range.spans);
            if (distance < least)
                scale.spans[m] = throng_span(costs[m], range.ideal[m], range.spans[m]);
            least = distance < least ? distance : least;
        }
    }
    return scale;
}

/* Each niche takes its nearest point, and then others at random. Those that wait for the same turn
 * come in a random order too. */
static void order_by_niches(const contest *own, const throng_lattice *lattice, work_room room)
{
    const cost_scale scale = scale_by_ends(own);
    throng_niche *niches = TAKE(room, own->rows.count, throng_niche);
    int32_t *leaders = TAKE(room, lattice->count, int32_t);
    int32_t *turns = TAKE(room, lattice->count, int32_t);
    memset(turns, 0, (size_t)lattice->count * sizeof *turns);
    uint64_t salt = 0;
    for (int i = 0; i < own->count; i++) {
        const int row = own->order[i];
        const throng_niche niche = niches[row] =
            throng_niche_of(lattice, row_at(own->rows, row), scale.ideal, scale.spans);
        int32_t *leader = &leaders[niche.index];
        if (!turns[niche.index] ||
            (own->ranks[*leader] == own->ranks[row] && niche.distance < niches[*leader].distance))
            *leader = row;
        turns[niche.index] = 1;
        salt += throng_mix_bits((uint64_t)row << 32 | (uint32_t)niche.index);
    }
    uint64_t *keys = TAKE(room, own->count, uint64_t);
    for (int i = 0; i < own->count; i++)
        keys[i] = (uint64_t)own->ranks[own->order[i]] << 32 |
                  throng_mix_bits(salt + (uint64_t)own->order[i]) >> 32;
    sort_by_keys(keys, own->order, own->count, room);
    for (int i = 0; i < own->count; i++) {
        const int row = own->order[i];
        const int niche = niches[row].index;
        keys[i] = (uint64_t)own->ranks[row] << 32 |
                  (uint32_t)(leaders[niche] == row ? 0 : turns[niche]++);
    }
    sort_by_keys(keys, own->order, own->count, room);
}

/* ---- Hypervolume (Beume, Naujoks and Emmerich, 2007) ---- */

static double contribution_of(point_set set, int place, const double *reference, work_room room)
{
    double point[THRONG_MOST_EXACT_OBJECTIVES] = {0};
    get_point(set, place, point);
    for (int m = 0; m < set.objectives; m++)
        column_of(set, m)[place] = INFINITY;
    const double gain = gain_of(set, point, reference, room);
    put_point(set, place, point);
    return gain;
}

/* The front that does not fit loses its least contributor, again and again. That never lowers
 * another's contribution, so only the least need be found anew. */
static void thin_by_hypervolume(const contest *own, work_room room)
{
    const int objectives = own->rows.objectives;
    const int first = own->starts[own->front_count - 1];
    int32_t *members = own->order + first;
    const int count = own->count - first;
    const cost_scale scale = cost_range(own->rows, own->order, own->count);
    double reference[THRONG_MAX_OBJECTIVES];
    point_set set = take_set(&room, count, objectives);
    set.count = count;
    for (int m = 0; m < objectives; m++) {
        reference[m] = 2; /* so far out that a front keeps its ends */
        for (int i = 0; i < count; i++)
            column_of(set, m)[i] =
                throng_scaled(row_at(own->rows, members[i])[m], scale.ideal[m], scale.spans[m]);
    }
    heap_entry *heap = TAKE(room, count, heap_entry);
    for (int i = 0; i < count; i++)
        heap[i] = (heap_entry){contribution_of(set, i, reference, room), i, count};
    make_heap(heap, count);
    for (int left = count; first + left > own->keep;) {
        if (heap->turn == left) {
            const int lost = pop_top(heap, &left);
            for (int m = 0; m < objectives; m++)
                column_of(set, m)[lost] = INFINITY;
            continue;
        }
        *heap = (heap_entry){contribution_of(set, heap->item, reference, room), heap->item, left};
        sift_down(heap, left, 0);
    }
    for (int i = 0; i < count; i++)
        heap[i].item = members[heap[i].item];
    for (int i = 0; i < count; i++)
        members[i] = heap[i].item;
}

/* ---- Any rule ---- */

/* Stably. `starts` gets where each front begins, and their end. */
static void order_by_fronts(int32_t *order, int count, const int32_t *ranks, int front_count,
                            int32_t *starts, work_room room)
{
    int32_t *unsorted = memcpy(TAKE(room, count, int32_t), order, (size_t)count * sizeof *order);
    memset(starts, 0, ((size_t)front_count + 1) * sizeof *starts);
    for (int i = 0; i < count; i++)
        starts[ranks[order[i]]]++;
    for (int front = 1; front <= front_count; front++)
        starts[front] += starts[front - 1];
    for (int i = count - 1; i >= 0; i--)
        order[--starts[ranks[unsorted[i]]]] = unsorted[i];
}

/* Infeasible rows end the lexicographic order, by their violations, and so stay where they are. */
void throng_survive(const double *costs, throng_survival survival, void *bytes, int32_t *order)
{
    const cost_rows rows = {costs, survival.count, survival.objectives};
    work_room room = {bytes};
    int feasible = order_distinct_rows(rows, order, room);
    while (feasible > 0 && *row_at(rows, order[feasible - 1]) >= THRONG_INFEASIBLE_COST)
        feasible--;
    if (feasible == 0)
        return;
    int32_t *ranks = TAKE(room, rows.count, int32_t);
    int32_t *starts = TAKE(room, feasible + 1, int32_t);
    const int front_count = rank_rows(rows, order, feasible, feasible, ranks, room);
    order_by_fronts(order, feasible, ranks, front_count, starts, room);
    contest own = {rows, order, ranks, starts, .keep = survival.keep};
    while (own.front_count < front_count && own.count < own.keep)
        own.count = starts[++own.front_count];

    if (survival.rule == THRONG_BY_CROWDING) {
        order_by_crowding(&own, room);
    } else if (own.count > own.keep && survival.rule == THRONG_BY_HYPERVOLUME) {
        thin_by_hypervolume(&own, room);
    } else if (own.count > own.keep) {
        const throng_lattice lattice = throng_lattice_of(survival);
        order_by_niches(&own, &lattice, room);
    }
}
