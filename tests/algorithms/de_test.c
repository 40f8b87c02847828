/* Differential evolution against its formulas, by brute force over what a trial could be. */
#include <math.h>
#include <stdlib.h>

#include "asking.h"
#include "harness.h"
#include "solving.h"

enum { DIM = 20, SIZE = 9, MOST = 100 };
static double members[SIZE][DIM], costs[SIZE], trials[MOST][DIM], values[MOST];

/* Whether each coordinate is the parent's, or that of a + F (b - c), held halfway to a bound. */
static bool is_cross_of(int own, int a, int b, int c, double scale)
{
    for (int d = 0; d < DIM; d++) {
        double mutant = members[a][d] + scale * (members[b][d] - members[c][d]);
        if (fabs(mutant) > 5)
            mutant = (copysign(5, mutant) + members[own][d]) / 2;
        if (trials[own][d] != members[own][d] && fabs(trials[own][d] - mutant) > 1e-13)
            return false;
    }
    return true;
}

static bool has_three_other_parents(int own, double scale)
{
    for (int triple = 0; triple < SIZE * SIZE * SIZE; triple++) {
        const int a = triple % SIZE;
        const int b = triple / SIZE % SIZE;
        const int c = triple / SIZE / SIZE;
        const bool are_distinct = a != b && b != c && a != c && own != a && own != b && own != c;
        if (are_distinct && is_cross_of(own, a, b, c, scale))
            return true;
    }
    return false;
}

START_TEST(classic_trials_are_rand_1_bin)
{
    enum { GENERATIONS = 20 };
    const double crossover = (double[]){0.9, 0.3, 0}[_i];
    throng_solver *solver =
        solver_with(box_problem(DIM), "de",
                    text("variant=rand1bin scale=0.7 crossover=%g population=%d backend=%s",
                         crossover, SIZE, test_backend()));
    answer_round(solver, bowl_at_ones, DIM, SIZE, *members, costs);
    double crossed = 0;
    for (int generation = 0; generation < GENERATIONS; generation++) {
        answer_round(solver, bowl_at_ones, DIM, SIZE, *trials, values);
        for (int own = 0; own < SIZE; own++) {
            ck_assert(has_three_other_parents(own, 0.7));
            for (int d = 0; d < DIM; d++)
                crossed += trials[own][d] != members[own][d];
        }
        for (int own = 0; own < SIZE; own++)
            if (values[own] <= costs[own]) {
                costs[own] = values[own];
                memcpy(members[own], trials[own], sizeof *members);
            }
    }
    const double expected = crossover + (1 - crossover) / DIM;
    ck_assert_double_eq_tol(crossed / (GENERATIONS * SIZE * DIM), expected,
                            4 * sqrt(crossover * (1 - crossover) / (GENERATIONS * SIZE * DIM)) +
                                1e-3);
}
END_TEST

/* ---- L-SRTDE, from a record of every trial that won ---- */

enum { FEW = 6, ROUNDS = 12 };

typedef struct winner {
    double x[DIM], cost;
    int generation;
} winner;

static winner winners[FEW * (ROUNDS + 1)], best[COUNT_OF(winners)];

static int by_cost(const void *a, const void *b)
{
    const double difference = ((const winner *)a)->cost - ((const winner *)b)->cost;
    return (difference > 0) - (difference < 0);
}

/* How many coordinates are x's own, or x + F (0.89 (p - x) + a - b) for one F near `scale`. */
static int count_explained(const double *trial, const double *x, const double *p, const double *a,
                           const double *b, double scale)
{
    double found[DIM];
    int count = 0;
    int uncrossed = 0;
    int most_alike = 0;
    for (int d = 0; d < DIM; d++) {
        uncrossed += trial[d] == x[d];
        found[count] = (trial[d] - x[d]) / (0.89 * (p[d] - x[d]) + a[d] - b[d]);
        if (!(fabs(found[count] - scale) < 0.036))
            continue;
        int alike = 1;
        for (int i = 0; i < count; i++)
            alike += fabs(found[i] - found[count]) < 1e-9;
        most_alike = alike > most_alike ? alike : most_alike;
        count++;
    }
    return uncrossed == DIM || most_alike > 2 ? uncrossed + most_alike : 0;
}

/* The one that explains most, since coordinates that left the box were drawn anew. */
static const winner *parent_of(const double *trial, const winner *newest, int count, int elite,
                               double scale)
{
    const winner *parent = NULL;
    int most = 0;
    for (int pair = 0; pair < count * count; pair++)
        for (int other = 0; other < elite * FEW; other++) {
            const winner *x = &newest[pair / count];
            const int explained =
                count_explained(trial, x->x, best[other / FEW].x, newest[pair % count].x,
                                best[other % FEW].x, scale);
            parent = explained > most ? x : parent;
            most = explained > most ? explained : most;
        }
    return parent;
}

/* The budget is so large that the population does not shrink. */
START_TEST(l_srtde_mixes_the_newest_winners_with_the_best)
{
    throng_solver *solver = solver_with(
        box_problem(DIM), "de",
        text("variant=lsrtde population=%d evals=1e9 seed=%d backend=%s", FEW, _i, test_backend()));
    double rate = 0.5;
    int count = 0;
    for (int generation = 0; generation <= ROUNDS; generation++) {
        memcpy(best, winners, sizeof best);
        qsort(best, (size_t)count, sizeof *best, by_cost);
        int oldest = count > FEW ? count - FEW : 0; /* the order within a generation is open */
        while (oldest > 0 && winners[oldest - 1].generation == winners[oldest].generation)
            oldest--;
        const int before = count;
        const int elite = (int)fmax(2, 0.82 * FEW * exp(-7.2 * rate));
        answer_round(solver, bowl_at_ones, DIM, FEW, *trials, values);
        for (int own = 0; own < FEW; own++) {
            const winner *parent = parent_of(trials[own], winners + oldest, before - oldest, elite,
                                             0.36 + 0.41 * tanh(4.1 * rate));
            ck_assert_msg(generation == 0 || parent, "trial %d of generation %d", own, generation);
            if (parent && values[own] > parent->cost)
                continue;
            winners[count] = (winner){.cost = values[own], .generation = generation};
            memcpy(winners[count++].x, trials[own], sizeof *trials);
        }
        rate = generation == 0 ? rate : 0.2 * rate + 0.8 * (count - before) / FEW;
    }
    ck_assert_int_gt(count, 3 * FEW);
}
END_TEST

/* Rastrigin's function, rotated. Its second-best minima have an error of 0.995. */
START_TEST(l_srtde_sees_through_ripples_that_hold_l_shade)
{
    throng_problem *problem = named_problem("bbob:f15:i20", 10);
    const char *options = text("runs=5 evals=1e5 target_error=1e-8 backend=%s", test_backend());
    const double optimum = throng_problem_optimum(problem);
    const char *srtde = text("%s variant=lsrtde", options);
    ck_assert_double_lt(median_value(solver_with(problem, "de", srtde)) - optimum, 1);
    ck_assert_double_gt(median_value(solver_with(problem, "de", options)) - optimum, 1);
}
END_TEST

/* It converges long before its budget ends, and so starts afresh too. */
START_TEST(l_srtde_takes_one_path_on_any_number_of_threads)
{
    const throng_result *results[2];
    for (int i = 0; i < 2; i++)
        results[i] = solved(solver_with(
            named_problem("bbob:f21:i20", 3), "de",
            text("variant=lsrtde population=150 evals=6e4 backend=cpu threads=%d", 1 + 2 * i)));
    ck_assert_int_gt(results[0]->restarts, 0);
    ck_assert_int_eq(results[0]->generations, results[1]->generations);
    ck_assert_double_eq(results[0]->best_value, results[1]->best_value);
}
END_TEST

START_TEST(a_population_shrinks_evenly_over_its_budget)
{
    enum { BUDGET = 5000 };
    throng_solver *solver =
        solver_with(box_problem(DIM), "de",
                    text("variant=%s population=%d evals=%d backend=%s", _i ? "lsrtde" : "lshade",
                         MOST, BUDGET, test_backend()));
    for (int spent = 0; spent < BUDGET;) {
        const double planned = fmin(MOST + (4.0 - MOST) * spent / BUDGET, BUDGET - spent);
        const int size = answer_round(solver, bowl_at_ones, DIM, MOST, *trials, values);
        ck_assert_double_eq_tol(size, planned, 0.501);
        spent += size;
    }
}
END_TEST

/* The first wants a crossover near 0 and the second one near 1, so no fixed rate solves both. */
START_TEST(l_shade_learns_what_the_classic_must_be_told)
{
    throng_problem *problem = named_problem(_i ? "bbob:f10:i1" : "bbob:f3:i1", 10);
    const char *options = text("runs=5 target_error=1e-8 backend=%s", test_backend());
    const double optimum = throng_problem_optimum(problem);
    ck_assert_double_le(median_value(solver_with(problem, "de", options)) - optimum, 1e-8);
    const char *unsuited = text("%s variant=rand1bin crossover=%s", options, _i ? "0.1" : "0.9");
    ck_assert_double_gt(median_value(solver_with(problem, "de", unsuited)) - optimum, 1);
}
END_TEST

START_TEST(l_shade_refuses_the_classics_options)
{
    throng_solver *solver = solver_with(bowl_problem(3), "de", _i ? "scale=0.8" : "crossover=0.2");
    assert_status(throng_solver_check(solver), THRONG_ERROR_INPUT, "variant=rand1bin");
}
END_TEST

void add_tests(void)
{
    add_backend_test(classic_trials_are_rand_1_bin, 3);
    add_backend_test(l_srtde_mixes_the_newest_winners_with_the_best, 3);
    add_long_test(add_backend_test, l_srtde_sees_through_ripples_that_hold_l_shade, 1);
    add_test(l_srtde_takes_one_path_on_any_number_of_threads, 1);
    add_backend_test(a_population_shrinks_evenly_over_its_budget, 2);
    add_long_test(add_backend_test, l_shade_learns_what_the_classic_must_be_told, 2);
    add_test(l_shade_refuses_the_classics_options, 2);
}
