/* Differential evolution against its formulas, by brute force over what a trial could be. */
#include <math.h>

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

START_TEST(l_shade_shrinks_evenly_over_its_budget)
{
    enum { BUDGET = 5000 };
    throng_solver *solver =
        solver_with(box_problem(DIM), "de",
                    text("population=%d evals=%d backend=%s", MOST, BUDGET, test_backend()));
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
    add_backend_test(l_shade_shrinks_evenly_over_its_budget, 1);
    add_long_test(add_backend_test, l_shade_learns_what_the_classic_must_be_told, 2);
    add_test(l_shade_refuses_the_classics_options, 2);
}
