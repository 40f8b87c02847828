#include "measures.h"

#include <stdlib.h>

#include <throng/detail/directions.h>
#include <throng/support/error.h>
#include <throng/support/survival.h>

#include "hypervolume.h"
#include "ranks.h"
#include "subset.h"

/* ---- For callers ---- */

static throng_status check_rows(cost_rows rows)
{
    if (rows.objectives < 1 || rows.objectives > THRONG_MAX_OBJECTIVES || rows.count < 0)
        return fail_input("there must be 0 or more rows of 1 to %d objectives, not %d of %d",
                          THRONG_MAX_OBJECTIVES, rows.count, rows.objectives);
    for (int i = 0; i < rows.count; i++)
        for (int m = 0; m < rows.objectives; m++)
            if (!isfinite(row_at(rows, i)[m]))
                return fail_input("objective %d of row %d is not finite", m + 1, i + 1);
    return THRONG_OK;
}

throng_status throng_rank_fronts(const double *costs, int count, int objectives, int *ranks)
{
    const cost_rows rows = {costs, count, objectives};
    TRY(costs && ranks ? check_rows(rows) : fail_null());
    char *bytes = malloc(throng_survival_bytes(count, objectives));
    if (!bytes)
        return fail_memory();
    work_room room = {bytes};
    int32_t *order = TAKE(room, count, int32_t);
    const int distinct = order_distinct_rows(rows, order, room);
    rank_rows(rows, order, distinct, distinct, ranks, room);
    for (int copy = distinct, original = 0; copy < count; copy++) { /* both are in order */
        while (!are_equal_rows(rows, order[copy], order[original]))
            original++;
        ranks[order[copy]] = ranks[order[original]];
    }
    free(bytes);
    return THRONG_OK;
}

/* The rows below the reference, in a new set that is followed by the room for its volume. */
static throng_status gather(cost_rows rows, const cost_scale *scale, const double *reference,
                            point_set *set, work_room *room)
{
    const size_t each =
        (size_t)rows.objectives * sizeof(double) + hypervolume_bytes(rows.objectives);
    if (!(room->next = malloc(((size_t)rows.count + THRONG_MAX_OBJECTIVES) * each)))
        return fail_memory();
    *set = take_set(room, rows.count, rows.objectives);
    for (int i = 0; i < rows.count; i++) {
        double point[THRONG_MAX_OBJECTIVES];
        bool is_below = true;
        for (int m = 0; m < rows.objectives; m++) {
            const double cost = row_at(rows, i)[m];
            point[m] = scale ? throng_scaled(cost, scale->ideal[m], scale->spans[m]) : cost;
            is_below &= point[m] < reference[m];
        }
        if (is_below)
            put_point(*set, set->count++, point);
    }
    return THRONG_OK;
}

throng_status throng_hypervolume(const double *costs, int count, int objectives,
                                 const double *reference, double *volume)
{
    const cost_rows rows = {costs, count, objectives};
    TRY(costs && reference && volume ? check_rows(rows) : fail_null());
    if (check_rows((cost_rows){reference, 1, objectives}) != THRONG_OK)
        return fail_input("the reference point must be finite");
    point_set set;
    work_room room;
    TRY(gather(rows, NULL, reference, &set, &room));
    *volume = hypervolume_of(set, reference, room);
    free(set.columns);
    return THRONG_OK;
}

/* ---- For results ---- */

/* How far the set dominates along a ray from the reference, as a multiple of `direction`. */
FOR_EACH_SIMD static double reach_along(point_set set, const double *direction,
                                        double *__restrict__ reaches)
{
    for (int i = 0; i < set.count; i++)
        reaches[i] = INFINITY;
    for (int m = 0; m < set.objectives; m++) {
        const double *column = column_of(set, m);
        const double factor = 1 / direction[m];
#pragma omp simd
        for (int i = 0; i < set.count; i++) {
            const double reach = (REFERENCE_COST - column[i]) * factor;
            reaches[i] = reach < reaches[i] ? reach : reaches[i];
        }
    }
    double farthest = 0;
    for (int i = 0; i < set.count; i++)
        farthest = reaches[i] > farthest ? reaches[i] : farthest;
    return farthest;
}

/* The rays go to random points on the far faces of the unit cube. A cone around one has the share
 * reach^objectives of its volume dominated. They are always the same rays. */
static double estimate_hypervolume(point_set set, work_room room)
{
    const int rays = (int)fmax(fmin(0x1p14, 0x1p26 / (set.count + 1)), 0x1p10);
    double *reaches = TAKE(room, set.count, double);
    double sum = 0;
    for (int ray = 0; ray < rays; ray++) {
        double direction[THRONG_MAX_OBJECTIVES];
        for (int m = 0; m < set.objectives; m++) {
            const uint64_t bits =
                throng_mix_bits(((uint64_t)ray << 8 | (uint64_t)m) * 0x9E3779B97F4A7C15U);
            direction[m] = m == ray % set.objectives ? 1 : ((double)(bits >> 11) + 1) * 0x1p-53;
        }
        sum += pow(reach_along(set, direction, reaches), set.objectives);
    }
    return sum / rays;
}

throng_status measure_hypervolume(cost_rows front, const cost_scale *scale, double *volume)
{
    double reference[THRONG_MAX_OBJECTIVES];
    for (int m = 0; m < THRONG_MAX_OBJECTIVES; m++)
        reference[m] = REFERENCE_COST;
    point_set set;
    work_room room;
    TRY(gather(front, scale, reference, &set, &room));
    *volume = front.objectives <= THRONG_MOST_EXACT_OBJECTIVES
                  ? hypervolume_of(set, reference, room)
                  : estimate_hypervolume(set, room);
    free(set.columns);
    return THRONG_OK;
}

double measure_igd_plus(cost_rows front, cost_rows truth, const cost_scale *scale)
{
    double factors[THRONG_MAX_OBJECTIVES];
    for (int m = 0; m < front.objectives; m++)
        factors[m] = throng_scaled(1, 0, scale->spans[m]);
    double sum = 0;
    for (int t = 0; t < truth.count; t++) {
        double least = INFINITY;
        for (int i = 0; i < front.count; i++) {
            double square = 0;
            for (int m = 0; m < front.objectives; m++) {
                const double excess = (row_at(front, i)[m] - row_at(truth, t)[m]) * factors[m];
                square += (excess + fabs(excess)) * excess / 2;
            }
            least = square < least ? square : least;
        }
        sum += sqrt(least);
    }
    return truth.count > 0 && front.count > 0 ? sum / truth.count : NAN;
}

throng_status find_own_scale(cost_rows front, cost_scale *scale)
{
    char *bytes = malloc(throng_survival_bytes(front.count, 1));
    if (!bytes)
        return fail_memory();
    *scale = bulk_range(front, NULL, front.count, (work_room){bytes});
    free(bytes);
    return THRONG_OK;
}

int find_knee(cost_rows front, const cost_scale *scale)
{
    struct {
        int row;
        double sum, worst;
    } bulge = {0, INFINITY, INFINITY}, middle = bulge, own;
    for (own.row = 0; own.row < front.count; own.row++) {
        own.sum = own.worst = 0;
        for (int m = 0; m < front.objectives; m++) {
            const double share =
                throng_scaled(row_at(front, own.row)[m], scale->ideal[m], scale->spans[m]);
            own.sum += share;
            own.worst = fmax(own.worst, share);
        }
        bulge = own.sum < bulge.sum ? own : bulge;
        middle = own.worst < middle.worst ? own : middle;
    }
    return bulge.worst < 0.9 && bulge.sum < middle.sum - 0.005 ? bulge.row : middle.row;
}
