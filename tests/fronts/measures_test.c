/* Sorting, hypervolume and survival against brute force. */
#include <throng/detail/directions.h>
#include <throng/support/survival.h>

#include "reference.h"

START_TEST(sorting_agrees_with_brute_force)
{
    uint64_t state = (uint64_t)_i;
    for (int objectives = 1; objectives <= 7; objectives++)
        for (int count = 0; count < 400; count = 3 * count + 1) {
            const double *costs = draw_cloud(_i, count, objectives, &state);
            int *ranks = lasting((size_t)count + 1, sizeof *ranks);
            assert_ok(throng_rank_fronts(costs, count, objectives, ranks));
            ck_assert_mem_eq(ranks, ranks_by_brute_force(costs, count, objectives),
                             (size_t)count * sizeof *ranks);
        }
}
END_TEST

/* Some points lie beyond the reference, and all are negative. */
START_TEST(hypervolume_agrees_with_brute_force)
{
    uint64_t state = (uint64_t)_i;
    const double reference[] = {-1.1, -1, -0.5, -1.05, -1, -0.9, -1};
    for (int objectives = 1; objectives <= COUNT_OF(reference); objectives++)
        for (int count = 0; count <= 12; count += 2) {
            double *costs = draw_cloud(_i, count, objectives, &state);
            for (int i = 0; i < count * objectives; i++)
                costs[i] -= 2;
            double volume = NAN;
            assert_ok(throng_hypervolume(costs, count, objectives, reference, &volume));
            ck_assert_double_eq_tol(
                volume, hypervolume_by_brute_force(costs, count, objectives, reference), 1e-12);
        }
}
END_TEST

/* The whole points whose sum is n dominate all of a cube's cells but those with a lower sum. */
START_TEST(the_hypervolume_of_a_large_lattice_is_its_count_of_cells)
{
    const int objectives = 2 + _i;
    const int n = (int[]){900, 60, 14, 7}[_i];
    const int cells = (int)pow(n + 1, objectives);
    double *costs = lasting((size_t)cells * (size_t)objectives, sizeof *costs);
    int count = 0;
    for (int cell = 0; cell < cells; cell++) {
        int sum = 0;
        for (int m = 0, rest = cell; m < objectives; m++, rest /= n + 1) {
            costs[count * objectives + m] = rest % (n + 1);
            sum += rest % (n + 1);
        }
        count += sum == n;
    }
    double volume = NAN;
    assert_ok(throng_hypervolume(costs, count, objectives,
                                 (double[]){n + 1, n + 1, n + 1, n + 1, n + 1}, &volume));
    ck_assert_double_eq(volume, cells - throng_binomial(n + objectives - 1, objectives));
}
END_TEST

START_TEST(rows_that_are_not_finite_are_refused)
{
    const double costs[] = {1, 2, 3, NAN};
    assert_status(throng_rank_fronts(costs, 2, 2, (int[2]){0}), THRONG_ERROR_INPUT, "2 of row 2");
    assert_status(throng_hypervolume(costs, 1, 2, costs + 2, &(double){0}), THRONG_ERROR_INPUT,
                  "reference");
    assert_status(throng_rank_fronts(costs, 0, 21, (int[2]){0}), THRONG_ERROR_INPUT, "1 to 20");
}
END_TEST

/* ---- Survival ---- */

/* Its room is allocated exactly, for the sanitizer's sake. */
static int32_t *survivors(const double *costs, throng_survival survival)
{
    int32_t *order = lasting((size_t)survival.count, sizeof *order);
    throng_survive(costs, survival,
                   lasting(throng_survival_bytes(survival.count, survival.objectives), 1), order);
    return order;
}

static bool is_copy(const double *costs, int row, size_t objectives)
{
    for (size_t other = 0; other < (size_t)row; other++)
        if (memcmp(costs + other * objectives, costs + (size_t)row * objectives,
                   objectives * sizeof *costs) == 0)
            return true;
    return false;
}

START_TEST(each_rule_keeps_the_best_fronts_and_then_the_infeasible_and_copies)
{
    enum { COUNT = 151 };
    uint64_t state = 1;
    for (int turn = 0; turn < 4 * CLOUD_KINDS; turn++) {
        const int objectives =
            2 + turn / CLOUD_KINDS + 15 * (turn >= 12 && _i != THRONG_BY_HYPERVOLUME);
        double *costs = draw_cloud(turn % CLOUD_KINDS, COUNT, objectives, &state);
        for (int i = 0; i < 20 * objectives; i++)
            costs[i] = i < 3 * objectives
                           ? INFINITY
                           : THRONG_INFEASIBLE_COST * (30 - floor((double)i / objectives));
        const int *ranks = ranks_by_brute_force(costs, COUNT, objectives);
        const int32_t *order = survivors(
            costs, (throng_survival){COUNT, 1 + turn * 9, objectives, (throng_survival_rule)_i});
        bool is_listed[COUNT] = {false};
        for (int i = 0, last = 0; i < COUNT; i++) {
            const int rank = is_copy(costs, order[i], (size_t)objectives) ? COUNT : ranks[order[i]];
            ck_assert(rank >= last && !is_listed[order[i]]);
            is_listed[order[i]] = true;
            last = rank;
        }
    }
}
END_TEST

static double crowding_distance(const double *costs, int count, int objectives, int row)
{
    double distance = 0;
    for (int m = 0; m < objectives; m++) {
        const double own = costs[row * objectives + m];
        double ends[] = {INFINITY, -INFINITY};
        double neighbours[] = {-INFINITY, INFINITY};
        for (int i = 0; i < count; i++) {
            const double cost = costs[i * objectives + m];
            ends[0] = fmin(ends[0], cost);
            ends[1] = fmax(ends[1], cost);
            neighbours[0] = cost < own ? fmax(neighbours[0], cost) : neighbours[0];
            neighbours[1] = cost > own ? fmin(neighbours[1], cost) : neighbours[1];
        }
        distance += (neighbours[1] - neighbours[0]) / (ends[1] - ends[0]);
    }
    return distance;
}

START_TEST(crowding_orders_a_front_by_its_distance)
{
    const int objectives = 2 + _i;
    const double *costs = draw_cloud(2, 90, objectives, &(uint64_t){3});
    const int32_t *order =
        survivors(costs, (throng_survival){90, 40, objectives, THRONG_BY_CROWDING});
    for (int i = 1; i < 90; i++)
        ck_assert_double_le(crowding_distance(costs, 90, objectives, order[i]),
                            crowding_distance(costs, 90, objectives, order[i - 1]) + 1e-12);
}
END_TEST

START_TEST(hypervolume_drops_the_least_contributor_again_and_again)
{
    enum { COUNT = 24, KEEP = 10 };
    const size_t objectives = 2 + (size_t)_i;
    double *costs = draw_cloud(2, COUNT, (int)objectives, &(uint64_t){4});
    for (size_t i = 0; i < objectives * objectives; i++) /* so that each spans 0 to 1 */
        costs[i] = i % (objectives + 1) == 0;
    const int32_t *order =
        survivors(costs, (throng_survival){COUNT, KEEP, (int)objectives, THRONG_BY_HYPERVOLUME});
    for (int left = COUNT; left > KEEP; left--) {
        double volumes[COUNT];
        for (int without = left - 1; without >= 0; without--) {
            double rest[COUNT * 5];
            for (size_t i = 0; i < (size_t)left - 1; i++)
                memcpy(rest + i * objectives,
                       costs + (size_t)order[i + (i >= (size_t)without)] * objectives,
                       objectives * sizeof *rest);
            assert_ok(throng_hypervolume(rest, left - 1, (int)objectives, (double[]){2, 2, 2, 2, 2},
                                         &volumes[without]));
            ck_assert_double_le(volumes[without], volumes[left - 1] + 1e-13);
        }
    }
}
END_TEST

/* Each objective has a unit of its own. */
START_TEST(directions_keep_a_point_on_each)
{
    enum { DIVISIONS = 12, DIRECTIONS = 91, COUNT = 600 };
    double *costs = draw_cloud(0, COUNT, 3, &(uint64_t){5});
    double *row = costs;
    for (int a = 0; a <= DIVISIONS; a++)
        for (int b = 0; a + b <= DIVISIONS; b++, row += 3)
            memcpy(row, (double[]){a, b, DIVISIONS - a - b}, 3 * sizeof *row);
    for (row = costs; row < costs + (size_t)3 * COUNT; row += 3) {
        const double sum = row[0] + row[1] + row[2];
        for (int m = 0; m < 3; m++)
            row[m] = row[m] / sum * pow(1e4, m) - 7;
    }
    const int32_t *order =
        survivors(costs, (throng_survival){COUNT, DIRECTIONS, 3, THRONG_BY_DIRECTIONS});
    for (int i = 0; i < DIRECTIONS; i++)
        ck_assert_int_lt(order[i], DIRECTIONS);
}
END_TEST

START_TEST(both_layers_of_directions_are_numbered_without_gaps)
{
    const throng_lattice lattice =
        throng_lattice_of((throng_survival){.keep = 156, .objectives = 8});
    ck_assert(lattice.divisions[0] == 3 && lattice.divisions[1] == 2 && lattice.count == 156);
    const double *costs = draw_cloud(0, 20000, 8, &(uint64_t){6});
    bool is_seen[156] = {false};
    for (size_t i = 0; i < 20000; i++) {
        double z[8];
        for (size_t m = 0; m < 8; m++)
            z[m] = pow(costs[8 * i + m], 12) + 0.1 * (double)(i % 2);
        const int index =
            throng_niche_of(&lattice, z, (double[8]){0}, (double[]){1, 1, 1, 1, 1, 1, 1, 1}).index;
        ck_assert(index >= 0 && index < 156);
        is_seen[index] = true;
    }
    ck_assert_ptr_null(memchr(is_seen, false, sizeof is_seen));
}
END_TEST

void add_tests(void)
{
    add_test(sorting_agrees_with_brute_force, CLOUD_KINDS);
    add_test(hypervolume_agrees_with_brute_force, CLOUD_KINDS);
    add_test(the_hypervolume_of_a_large_lattice_is_its_count_of_cells, 4);
    add_test(rows_that_are_not_finite_are_refused, 1);
    add_test(each_rule_keeps_the_best_fronts_and_then_the_infeasible_and_copies, 4);
    add_test(crowding_orders_a_front_by_its_distance, 3);
    add_test(hypervolume_drops_the_least_contributor_again_and_again, 4);
    add_test(directions_keep_a_point_on_each, 1);
    add_test(both_layers_of_directions_are_numbered_without_gaps, 1);
}
