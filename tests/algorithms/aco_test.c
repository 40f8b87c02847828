/* The ant colony against the formulas of ACO_R. */
#include <math.h>

#include "asking.h"
#include "harness.h"
#include "solving.h"

enum { DIM = 2, ANTS = 40000, ARCHIVE = 10 };
static double points[ANTS][DIM], values[ANTS];

/* The share of ants expected below t on axis d: a normal distribution around each member, reflected
 * at -5 and 5. */
static double mixture(double archive[ARCHIVE][DIM], double q, double xi, int d, double t)
{
    double total = 0;
    double below = 0;
    for (int l = 0; l < ARCHIVE; l++) {
        double deviation = 0;
        for (int e = 0; e < ARCHIVE; e++)
            deviation += xi * fabs(archive[e][d] - archive[l][d]) / (ARCHIVE - 1);
        const double weight = exp(-l * l / (2 * q * q * ARCHIVE * ARCHIVE));
        total += weight;
        const double unit = deviation * sqrt(2);
        const double own = archive[l][d];
        below +=
            weight / 2 *
            (erfc((own - t) / unit) - erfc((own + 10 + t) / unit) + erfc((10 - t - own) / unit));
    }
    return below / total;
}

/* Inserts the latest ants into the archive, whose values are `held`. */
static void merge(double archive[ARCHIVE][DIM], double *held)
{
    for (int ant = ANTS - 1; ant >= 0; ant--) {
        int place = ARCHIVE;
        for (; place > 0 && values[ant] <= held[place - 1]; place--)
            if (place < ARCHIVE) {
                held[place] = held[place - 1];
                memcpy(archive[place], archive[place - 1], sizeof *archive);
            }
        if (place < ARCHIVE) {
            held[place] = values[ant];
            memcpy(archive[place], points[ant], sizeof *archive);
        }
    }
}

/* Unrelated to position, so that old members survive beside new ones and stay far apart. */
static double lottery(const double *x, int dim)
{
    return fmod(fabs(x[0] + x[dim - 1]) * 1e7, 1) + (fabs(x[0]) > 2) + (fabs(x[1]) > 2);
}

START_TEST(ants_follow_the_archives_distribution)
{
    static const double settings[][2] = {{0.1, 0.85}, {0.5, 0.1}, {1e-4, 0.5}};
    const double q = settings[_i][0];
    const double xi = settings[_i][1];
    throng_solver *solver = solver_with(box_problem(DIM), "aco",
                                        text("population=%d archive=%d q=%g xi=%g backend=%s", ANTS,
                                             ARCHIVE, q, xi, test_backend()));
    double archive[ARCHIVE][DIM] = {{0}};
    double held[ARCHIVE];
    for (int l = 0; l < ARCHIVE; l++)
        held[l] = INFINITY;
    answer_round(solver, lottery, DIM, ANTS, *points, values);
    for (int generation = 1; generation <= 3; generation++) {
        merge(archive, held);
        answer_round(solver, lottery, DIM, ANTS, *points, values);
        for (int i = 0; i < 41 * DIM; i++) {
            const int d = i % DIM;
            const int mark = i / DIM - 20;
            int below = 0;
            for (int ant = 0; ant < ANTS; ant++)
                below += points[ant][d] < mark / 5.0;
            /* Kolmogorov's bound at one in ten thousand. */
            ck_assert_double_eq_tol((double)below / ANTS, mixture(archive, q, xi, d, mark / 5.0),
                                    2.23 / sqrt(ANTS));
        }
    }
}
END_TEST

/* A direct transcription of the formulas needs a median of 1,902. */
START_TEST(the_papers_settings_need_the_known_evaluations)
{
    throng_problem *problem = named_problem("sphere", 10);
    assert_ok(throng_problem_set_box(problem, -3, 7));
    throng_solver *solver =
        solver_with(problem, "aco", "population=2 archive=50 q=1e-4 xi=0.85 target=1e-10 runs=21");
    ck_assert_double_eq_tol(median_evaluations(solver), 1902, 150);
}
END_TEST

START_TEST(defaults_suit_any_number_of_ants)
{
    static const int ants[] = {10, 100, 1000, 20000};
    throng_solver *solver = solver_with(named_problem("ackley:shifted", 10), "aco",
                                        text("population=%d evals=%d target=1e-8 runs=3 backend=%s",
                                             ants[_i], 30000 + 200 * ants[_i], test_backend()));
    ck_assert_double_le(median_value(solver), 1e-8);
}
END_TEST

START_TEST(no_axis_sticks_at_a_wall)
{
    throng_solver *solver =
        solver_with(named_problem("sphere:shifted", 100), "aco", "runs=5 target=1e-6");
    assert_ok(throng_solver_run(solver));
    for (int run = 0; run < 5; run++)
        ck_assert_int_eq(throng_solver_run_result(solver, run)->stop, THRONG_STOP_TARGET);
}
END_TEST

START_TEST(a_minimum_in_a_corner_is_still_reached)
{
    throng_problem *problem = bowl_problem(10);
    assert_ok(throng_problem_set_box(problem, 2, 5));
    ck_assert_double_eq_tol(solved(solver_with(problem, "aco", ""))->best_value, 10, 1e-12);
}
END_TEST

START_TEST(a_converged_colony_restarts)
{
    throng_problem *problem = named_problem("rastrigin:shifted", 5);
    const char *options = "evals=3e5 runs=5";
    throng_solver *restarting = solver_with(problem, "aco", options);
    throng_solver *staying = solver_with(problem, "aco", text("%s restart=0", options));
    ck_assert_double_lt(median_value(restarting), median_value(staying));
    ck_assert_int_gt(throng_solver_result(restarting)->restarts, 5);
    ck_assert_int_eq(throng_solver_result(staying)->restarts, 0);
}
END_TEST

void add_tests(void)
{
    add_backend_test(ants_follow_the_archives_distribution, 3);
    add_test(the_papers_settings_need_the_known_evaluations, 1);
    add_backend_test(defaults_suit_any_number_of_ants, 4);
    add_test(no_axis_sticks_at_a_wall, 1);
    add_test(a_minimum_in_a_corner_is_still_reached, 1);
    add_test(a_converged_colony_restarts, 1);
}
