/* After the ends, points are chosen greedily for the hypervolume that each adds, and then exchanged
 * for their neighbours while that gains. Where that would take too long, reference directions thin
 * the front first, or choose alone. */
#include "subset.h"

#include <stdlib.h>

#include <throng/detail/directions.h>
#include <throng/support/error.h>
#include <throng/support/survival.h>

#include "heap.h"
#include "hypervolume.h"
#include "ranks.h"

/* Rows of a front, with their costs scaled to its extent. */
typedef struct candidates {
    int32_t *rows;
    double *costs;
    int count, objectives;
} candidates;

static cost_rows rows_of(const candidates *own)
{
    return (cost_rows){own->costs, own->count, own->objectives};
}

static void scale_costs(cost_rows rows, const cost_scale *scale, const candidates *own)
{
    double *to = own->costs;
    for (int i = 0; i < own->count; i++)
        for (int m = 0; m < own->objectives; m++)
            *to++ = throng_scaled(row_at(rows, own->rows[i])[m], scale->ideal[m], scale->spans[m]);
}

/* A few points may be some way out in one objective for a trifling gain in another, and would
 * squeeze the rest. So the extent is that of the points whose trade-offs are bounded, if those are
 * nearly all. */
static cost_scale find_extent(cost_rows rows, const candidates *own, subset_effort effort,
                              work_room room)
{
    const double least_trade_off = 1e-3;
    cost_scale scale = bulk_range(rows, own->rows, own->count, room);
    if (effort != THOROUGHLY || own->objectives == 2 ||
        own->objectives > THRONG_MOST_EXACT_OBJECTIVES)
        return scale;
    scale_costs(rows, &scale, own);
    for (double *costs = own->costs; costs < row_at(rows_of(own), own->count);) {
        double sum = 0;
        for (int m = 0; m < own->objectives; m++)
            sum += costs[m];
        for (int m = 0; m < own->objectives; m++)
            *costs++ += least_trade_off * sum;
    }
    int32_t *bounded = TAKE(room, own->count, int32_t);
    const int count = find_first_front(rows_of(own), bounded, room);
    for (int i = 0; i < count; i++)
        bounded[i] = own->rows[bounded[i]];
    const cost_scale inner = cost_range(rows, bounded, count);
    for (int m = 0; count > 0.8 * own->count && m < own->objectives; m++) {
        const double span = inner.ideal[m] - scale.ideal[m] + inner.spans[m];
        scale.spans[m] = span > 0 && span < scale.spans[m] ? span : scale.spans[m];
    }
    return scale;
}

/* Lists the best point in each objective, which users will look for, if there is room for all
 * of those. Among equals it takes the least sum. Returns how many they are. */
static int list_ends(cost_rows all, int keep, int32_t *ends)
{
    int count = 0;
    for (int m = 0; keep >= all.objectives && m < all.objectives; m++) {
        int end = 0;
        bool varies = false;
        for (int i = 1; i < all.count; i++) {
            const double lead = row_at(all, end)[m] - row_at(all, i)[m];
            double gain = 0;
            for (int other = 0; lead == 0 && other < all.objectives; other++)
                gain += row_at(all, end)[other] - row_at(all, i)[other];
            end = lead > 0 || gain > 0 ? i : end;
            varies |= lead != 0;
        }
        for (int i = 0; i < count; i++)
            varies &= ends[i] != end;
        ends[count] = end;
        count += varies;
    }
    return count;
}

/* Keeps those at the listed places, in their order so far. */
static void keep_places(candidates *own, int32_t *places, int count, work_room room)
{
    uint64_t *keys = TAKE(room, count, uint64_t);
    for (int i = 0; i < count; i++)
        keys[i] = (uint64_t)places[i];
    sort_by_keys(keys, places, count, room);
    for (int i = 0; i < count; i++) {
        own->rows[i] = own->rows[places[i]];
        memmove(own->costs + (size_t)i * (size_t)own->objectives, row_at(rows_of(own), places[i]),
                (size_t)own->objectives * sizeof(double));
    }
    own->count = count;
}

/* An objective that is constant but for rounding must not make a point look like a compromise. */
static void disregard_constants(cost_rows rows, candidates *own, work_room room)
{
    const cost_scale scale = cost_range(rows, own->rows, own->count);
    bool has_any = false;
    for (int m = 0; m < own->objectives; m++)
        has_any |= scale.spans[m] == 0;
    if (!has_any)
        return;
    scale_costs(rows, &scale, own);
    int32_t *front = TAKE(room, own->count, int32_t);
    keep_places(own, front, find_first_front(rows_of(own), front, room), room);
}

static void thin_by_directions(candidates *own, int keep, work_room room)
{
    if (own->count <= keep)
        return;
    int32_t *order = TAKE(room, own->count, int32_t);
    const throng_survival survival = {own->count, keep, own->objectives, THRONG_BY_PENALTY};
    throng_survive(own->costs, survival, room.next, order);
    int32_t *kept = TAKE(room, keep + THRONG_MAX_OBJECTIVES, int32_t);
    const int ends = list_ends(rows_of(own), keep, kept);
    for (int count = ends; count < keep; order++) {
        bool is_end = false;
        for (int i = 0; i < ends; i++)
            is_end |= kept[i] == *order;
        kept[count] = *order;
        count += !is_end;
    }
    keep_places(own, kept, keep, room);
}

/* ---- By hypervolume ---- */

typedef struct selection {
    cost_rows all;
    point_set set;
    int32_t *places; /* of the set's points among all */
    bool *is_chosen; /* by place */
    bool *is_fixed;  /* by member: it is there for its own sake, and not exchanged */
    double reference[THRONG_MAX_OBJECTIVES];
} selection;

static double gain_at(const selection *own, int place, work_room room)
{
    return gain_of(own->set, row_at(own->all, place), own->reference, room);
}

static void add_place(selection *own, int place, bool is_fixed)
{
    own->is_chosen[place] = true;
    own->is_fixed[own->set.count] = is_fixed;
    own->places[own->set.count] = place;
    put_point(own->set, own->set.count++, row_at(own->all, place));
}

/* A gain never grows as points are added, so only the greatest need be found anew. */
static void add_greedily(selection *own, int wanted, heap_entry *heap, int *left, work_room room)
{
    while (own->set.count < wanted) {
        if (own->is_chosen[heap->item]) {
            pop_top(heap, left);
        } else if (heap->turn == own->set.count) {
            add_place(own, pop_top(heap, left), false);
        } else {
            *heap = (heap_entry){-gain_at(own, heap->item, room), heap->item, own->set.count};
            sift_down(heap, *left, 0);
        }
    }
}

FOR_EACH_SIMD static int nearest_in(point_set set, const double *point,
                                    double *__restrict__ squares)
{
    memset(squares, 0, (size_t)set.count * sizeof *squares);
    for (int m = 0; m < set.objectives; m++) {
        const double *column = column_of(set, m);
        const double own = point[m];
#pragma omp simd
        for (int i = 0; i < set.count; i++)
            squares[i] += (column[i] - own) * (column[i] - own);
    }
    double least = INFINITY;
#pragma omp simd reduction(min : least)
    for (int i = 0; i < set.count; i++)
        least = squares[i] < least ? squares[i] : least;
    int nearest = 0;
    while (nearest < set.count - 1 && squares[nearest] != least)
        nearest++;
    return nearest;
}

static bool is_within_reference(const selection *own, int place)
{
    for (int m = 0; m < own->all.objectives; m++)
        if (row_at(own->all, place)[m] >= REFERENCE_COST)
            return false;
    return true;
}

/* Where an objective spans orders of magnitude, a long stretch of the front adds next to no volume.
 * So it gets the points that are farthest from any member, while that is several usual spacings. */
static void fill_gaps(selection *own, int keep, work_room room)
{
    const double widest = 3 * pow(keep, -1.0 / (own->all.objectives - 1));
    double *squares = TAKE(room, keep, double);
    heap_entry *heap = TAKE(room, own->all.count, heap_entry);
    int left = 0;
    for (int place = 0; widest < 1 && place < own->all.count; place++)
        if (is_within_reference(own, place))
            heap[left++] = (heap_entry){-INFINITY, place, -1};
    while (left > 0 && own->set.count < keep && -heap->key > widest * widest) {
        if (heap->turn == own->set.count) {
            add_place(own, pop_top(heap, &left), true);
            continue;
        }
        const int nearest = nearest_in(own->set, row_at(own->all, heap->item), squares);
        *heap = (heap_entry){-squares[nearest], heap->item, own->set.count};
        sift_down(heap, left, 0);
    }
}

/* Each member gives way to the best of the points that are nearest to it. Returns the gain. */
static double exchange_neighbours(selection *own, work_room room)
{
    double *squares = TAKE(room, own->set.count, double);
    int32_t *firsts = TAKE(room, own->set.count, int32_t);
    int32_t *nexts = TAKE(room, own->all.count, int32_t);
    memset(firsts, -1, (size_t)own->set.count * sizeof *firsts);
    for (int place = 0; place < own->all.count; place++) {
        const int member = nearest_in(own->set, row_at(own->all, place), squares);
        nexts[place] = firsts[member];
        firsts[member] = place;
    }
    double total = 0;
    for (int member = 0; member < own->set.count; member++) {
        if (own->is_fixed[member])
            continue;
        for (int m = 0; m < own->set.objectives; m++)
            column_of(own->set, m)[member] = INFINITY;
        const double before = gain_at(own, own->places[member], room);
        double best = before;
        for (int place = firsts[member]; place >= 0; place = nexts[place]) {
            const double gain = gain_at(own, place, room);
            own->places[member] = gain > best ? place : own->places[member];
            best = gain > best ? gain : best;
        }
        put_point(own->set, member, row_at(own->all, own->places[member]));
        total += best - before;
    }
    return total;
}

static void thin_by_hypervolume(candidates *all, int keep, int sweeps, work_room room)
{
    const double least_gain = 2e-5;
    selection own = {rows_of(all), .set = take_set(&room, keep, all->objectives)};
    own.places = TAKE(room, keep, int32_t);
    for (int m = 0; m < all->objectives; m++)
        own.reference[m] = REFERENCE_COST;
    own.is_fixed = TAKE(room, keep, bool);
    own.is_chosen = memset(TAKE(room, all->count, bool), false, (size_t)all->count);
    int32_t ends[THRONG_MAX_OBJECTIVES];
    const int end_count = list_ends(own.all, keep, ends);
    for (int i = 0; i < end_count; i++)
        add_place(&own, ends[i], true);
    heap_entry *heap = TAKE(room, all->count, heap_entry);
    int left = all->count;
    for (int place = 0; place < left; place++)
        heap[place] = (heap_entry){-gain_at(&own, place, room), place, own.set.count};
    make_heap(heap, left);
    add_greedily(&own, keep - keep / 3, heap, &left, room);
    fill_gaps(&own, keep, room);
    add_greedily(&own, keep, heap, &left, room);
    while (sweeps-- > 0 && exchange_neighbours(&own, room) > least_gain)
        continue;
    keep_places(all, own.places, keep, room);
}

/* How many points a choice by hypervolume can afford to weigh. A gain takes time as the number
 * that are chosen, and several times as long with each objective past the third. */
static int most_candidates(int keep, int objectives, subset_effort effort)
{
    if (effort == BY_DIRECTIONS || objectives > THRONG_MOST_EXACT_OBJECTIVES)
        return keep;
    const double affordable =
        (effort == ROUGHLY ? 5e4 : 2e6) / keep / pow(3, fmax(objectives - 3, 0));
    return (int)fmax(affordable, keep);
}

/* The best feasible row for each of some directions, and in each objective. */
static int shortlist(cost_rows rows, int wanted, int32_t *listed, work_room room)
{
    int feasible = 0;
    for (int row = 0; row < rows.count; row++)
        if (*row_at(rows, row) < THRONG_INFEASIBLE_COST)
            listed[feasible++] = row;
    if (feasible <= wanted)
        return feasible;
    const cost_scale scale = bulk_range(rows, listed, feasible, room);
    const throng_lattice lattice =
        throng_lattice_of((throng_survival){feasible, wanted, rows.objectives, THRONG_BY_PENALTY});
    double *distances = TAKE(room, lattice.count, double);
    int32_t *leaders = TAKE(room, lattice.count, int32_t);
    memset(leaders, -1, (size_t)lattice.count * sizeof *leaders);
    for (int i = 0; i < feasible; i++) {
        const throng_niche niche =
            throng_niche_of(&lattice, row_at(rows, listed[i]), scale.ideal, scale.spans);
        if (leaders[niche.index] < 0 || niche.distance < distances[niche.index]) {
            leaders[niche.index] = listed[i];
            distances[niche.index] = niche.distance;
        }
    }
    int count = list_ends(rows, wanted, listed);
    for (int niche = 0; niche < lattice.count; niche++)
        if (leaders[niche] >= 0)
            listed[count++] = leaders[niche];
    return count;
}

/* Past 3 objectives that takes time as the square of the rows, so a huge population is thinned
 * first. */
static void take_first_front(cost_rows rows, int most, candidates *own, work_room room)
{
    enum { SHORTLIST = 1 << 14 };
    const double wanted = fmax(SHORTLIST, 4.0 * most);
    if (rows.objectives <= 3 || rows.count <= 2.5 * wanted) {
        own->count = find_first_front(rows, own->rows, room);
        return;
    }
    int32_t *listed = TAKE(room, rows.count, int32_t);
    own->count = shortlist(rows, (int)wanted, listed, room);
    const size_t objectives = (size_t)rows.objectives;
    for (size_t i = 0; i < (size_t)own->count; i++)
        memcpy(own->costs + i * objectives, row_at(rows, listed[i]), objectives * sizeof(double));
    own->count = find_first_front(rows_of(own), own->rows, room);
    for (int i = 0; i < own->count; i++)
        own->rows[i] = listed[own->rows[i]];
}

throng_status choose_subset(cost_rows rows, int most, subset_effort effort, int32_t **chosen,
                            int *count)
{
    enum { MOST_SWEEPS = 12 };
    const size_t cost_bytes = (size_t)rows.count * (size_t)rows.objectives * sizeof(double);
    *chosen = malloc(((size_t)rows.count + 1) * sizeof **chosen);
    char *bytes = malloc(2 * cost_bytes + throng_survival_bytes(rows.count, rows.objectives));
    if (!*chosen || !bytes) {
        free(bytes);
        return fail_memory();
    }
    work_room room = {bytes};
    candidates own = {*chosen, take_room(&room, 1, cost_bytes), .objectives = rows.objectives};
    take_first_front(rows, most, &own, room);
    if (own.count > 0 && *row_at(rows, own.rows[0]) >= THRONG_INFEASIBLE_COST)
        own.count = 0;
    disregard_constants(rows, &own, room);
    if (own.count > most) {
        const cost_scale scale = find_extent(rows, &own, effort, room);
        scale_costs(rows, &scale, &own);
        thin_by_directions(&own, most_candidates(most, rows.objectives, effort), room);
    }
    if (own.count > most)
        thin_by_hypervolume(&own, most, effort == THOROUGHLY ? MOST_SWEEPS : 1, room);
    *count = own.count;
    free(bytes);
    return THRONG_OK;
}
