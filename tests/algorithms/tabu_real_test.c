/* Tabu search on real variables. */
#include <math.h>

#include "asking.h"
#include "harness.h"
#include "solving.h"

START_TEST(solves_shifted_functions)
{
    static const char *const names[] = {"sphere:shifted", "ackley:shifted", "rastrigin:shifted"};
    throng_solver *solver =
        solver_with(named_problem(names[_i], 30), "tabu",
                    text("runs=3 evals=1e7 target=1e-6 backend=%s", test_backend()));
    ck_assert_double_le(median_value(solver), 1e-6);
}
END_TEST

enum { DIM = 2, WIDTH = 6, MOVES = 60, TENURE = 5 };

/* Follows a walk with the rule as the manual states it. Its neighbours show where it stands. */
START_TEST(it_takes_the_best_neighbour_outside_the_regions_that_it_left)
{
    throng_solver *solver =
        solver_with(box_problem(DIM), "tabu",
                    text("population=1 neighbours=%d tenure=%g patience=1000 seed=%d", WIDTH,
                         TENURE / 4.0, _i));
    struct {
        int axis;
        double centre, radius;
    } regions[TENURE] = {{0}};
    double points[WIDTH][DIM], values[WIDTH], current[DIM] = {0};
    double best = INFINITY;
    int moves = 0, forbidden_bests = 0;
    for (int generation = 0; generation < MOVES; generation++) {
        answer_round(solver, bowl_at_ones, DIM, WIDTH, *points, values);
        int chosen = -1, lowest = 0;
        for (int i = 0; i < WIDTH; i++) {
            const int axis = points[i][1] != current[1];
            ck_assert(generation == 0 || points[i][!axis] == current[!axis]);
            bool forbidden = false;
            for (int r = 0; r < TENURE; r++)
                forbidden |= regions[r].axis == axis &&
                             fabs(points[i][axis] - regions[r].centre) < regions[r].radius;
            if ((values[i] < best || !forbidden) && (chosen < 0 || values[i] < values[chosen]))
                chosen = i;
            lowest = values[i] < values[lowest] ? i : lowest;
        }
        forbidden_bests += chosen != lowest;
        if (chosen < 0)
            continue;
        if (generation > 0) {
            const int axis = points[chosen][1] != current[1];
            regions[moves % TENURE].axis = axis;
            regions[moves % TENURE].centre = current[axis];
            regions[moves++ % TENURE].radius = fabs(points[chosen][axis] - current[axis]) / 2;
        }
        memcpy(current, points[chosen], sizeof current);
        best = fmin(best, values[chosen]);
    }
    ck_assert_int_gt(forbidden_bests, 0);
}
END_TEST

void add_tests(void)
{
    add_backend_test(solves_shifted_functions, 3);
    add_test(it_takes_the_best_neighbour_outside_the_regions_that_it_left, 3);
}
