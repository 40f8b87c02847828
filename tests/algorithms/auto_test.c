/* The portfolio beside its own parts, and what it shares with them. */
#include <math.h>
#include <stdlib.h>

#include "asking.h"
#include "harness.h"
#include "solving.h"

static throng_solver *to_solve(const char *problem, int dim, const char *method,
                               const char *options)
{
    return solver_with(named_problem(problem, dim), method,
                       text("target_error=1e-8 backend=%s %s", test_backend(), options));
}

START_TEST(is_the_default_and_gives_way_to_other_kinds)
{
    const char *method = _i ? "auto" : NULL;
    ck_assert_str_eq(solved(solver_with(bowl_problem(3), method, "evals=50"))->algorithm, "auto");
    const double matrix[] = {0, 1, 2, 1, 0, 3, 2, 3, 0};
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_assignment(own_context(), 3, matrix, matrix, &problem));
    ck_assert_str_eq(solved(solver_with(kept_problem(problem), method, "evals=50"))->algorithm,
                     "tabu");
}
END_TEST

/* On the CPU a descent by slopes comes first. It finishes the bowl, but not the ellipsoid, whose
 * curvature wavers at every scale. */
START_TEST(wastes_little_on_a_problem_with_one_basin)
{
    const char *problem = _i ? "bbob:f10:i20" : "bbob:f1:i20";
    const double most = strcmp(test_backend(), "cpu") != 0 ? 1.1 : _i ? 1.8 : 0.05;
    ck_assert_double_lt(median_evaluations(to_solve(problem, 10, "auto", "runs=9")),
                        most * median_evaluations(to_solve(problem, 10, "cmaes", "runs=9")));
}
END_TEST

/* Separable ripples, rotated ripples and unrelated peaks each need another part of it. */
START_TEST(solves_what_one_of_its_parts_alone_does_not)
{
    static const char *const cases[][3] = {{"bbob:f4:i20", "cmaes", ""},
                                           {"bbob:f17:i20", "cmaes", "restart_strategy=none"},
                                           {"bbob:f21:i21", "cmaes", "restart_strategy=none"}};
    const char *options = "runs=9 evals=1e5";
    ck_assert_double_lt(median_evaluations(to_solve(cases[_i][0], 10, "auto", options)), 1e5);
    throng_solver *part =
        to_solve(cases[_i][0], 10, cases[_i][1], text("%s %s", options, cases[_i][2]));
    const double optimum = throng_problem_optimum(named_problem(cases[_i][0], 10));
    ck_assert_double_gt(median_value(part) - optimum, 1e-3);
}
END_TEST

START_TEST(islands_share_a_large_population)
{
    const int population = (int[]){100, 256, 300}[_i];
    const char *options = text("population=%d evals=4e6", population);
    const throng_result *result = solved(to_solve("bbob:f3:i20", 6, "auto", options));
    ck_assert_int_eq(result->stop, THRONG_STOP_TARGET);
    ck_assert_int_eq(result->evaluations % population, 0);
}
END_TEST

/* Every kind of search has run by the end, on islands with a block each. */
START_TEST(islands_take_one_path_under_every_schedule)
{
    static const char *const schedules[] = {"resident", "streaming", "split"};
    double best[3];
    for (int i = 0; i < COUNT_OF(schedules); i++) {
        throng_solver *solver = to_solve(
            "bbob:f24:i20", 6, "auto", text("population=320 evals=4e5 schedule=%s", schedules[i]));
        best[i] = solved(solver)->best_value;
        ck_assert_double_eq_tol(best[i], best[0], 1e-9);
    }
}
END_TEST

static const char *const methods[] = {"auto", "cmaes", "de"};

static double skewed_bowl(const double *x, int dim, void *user)
{
    const double *upper = user;
    double partial = 0;
    double sum = 0;
    for (int d = 0; d < dim; d++) {
        partial += x[d] / upper[d] - 0.3;
        sum += partial * partial;
    }
    return sum;
}

START_TEST(ranges_need_no_scaling)
{
    static double upper[] = {1e-9, 1e-3, 1, 1e3, 1e9};
    throng_problem *problem = box_problem(COUNT_OF(upper));
    assert_ok(throng_problem_set_bounds(problem, (double[COUNT_OF(upper)]){0}, upper));
    assert_ok(throng_problem_set_callback(problem, skewed_bowl, upper, 0));
    const char *options = text("evals=2e4 target=1e-14 backend=%s", test_backend());
    ck_assert_int_eq(solved(solver_with(problem, methods[_i], options))->stop, THRONG_STOP_TARGET);
}
END_TEST

/* The bowl's centre is outside in the first three variables, one of which is fixed. */
START_TEST(a_minimum_on_the_walls_is_reached)
{
    throng_problem *problem = bowl_problem(6);
    assert_ok(throng_problem_set_bounds(problem, (double[]){2, -4, 3, -5, -5, 0.999},
                                        (double[]){7, 0, 3, 5, 5, 5}));
    const char *options = text("evals=2e4 backend=%s", test_backend());
    ck_assert_double_eq_tol(solved(solver_with(problem, methods[_i], options))->best_value, 6,
                            1e-12);
}
END_TEST

/* The start is on the worse of two planes. Every way to the other is infeasible, and long. */
START_TEST(later_searches_are_not_given_up_for_being_infeasible)
{
    throng_problem *problem = box_problem(3);
    assert_ok(throng_problem_set_formula(problem, "x1 + x2^2 + x3^2"));
    assert_ok(throng_problem_add_constraint(problem, "(x1 + x2/9)^2 = 4"));
    throng_solver *solver = solver_with(
        problem, NULL,
        text("evals=1e5 target=0 runs=6 equality_tolerance=1e-9 backend=%s", test_backend()));
    assert_ok(throng_solver_set_start(solver, (double[]){2, 0, 0}));
    solved(solver);
    for (int run = 0; run < 6; run++)
        ck_assert_int_eq(throng_solver_run_result(solver, run)->stop, THRONG_STOP_TARGET);
}
END_TEST

START_TEST(a_generous_budget_costs_an_easy_problem_nothing)
{
    ck_assert_double_lt(median_evaluations(to_solve("bbob:f1:i20", 10, "auto", "runs=3 evals=1e9")),
                        2000);
}
END_TEST

START_TEST(several_starts_leave_room_for_a_descent)
{
    throng_solver *solver = to_solve("bbob:f10:i20", 10, "auto", "evals=2e4");
    assert_ok(throng_solver_set_starts(solver, (double[20]){1, 2, 3}, 2));
    ck_assert_int_eq(solved(solver)->stop, THRONG_STOP_TARGET);
}
END_TEST

static double cusps(const double *x, int dim)
{
    double sum = 0;
    for (int d = 0; d < dim; d++)
        sum += sqrt(fabs(x[d] - sin(d)));
    return sum;
}

static double valid_in_a_corner(const double *x, int dim)
{
    for (int d = 0; d < dim; d++)
        if (x[d] < 1)
            return NAN;
    return 0;
}

/* On the first a descent creeps on for ever. The second is valid at one point in 10,000. */
START_TEST(no_search_keeps_the_budget_without_earning_it)
{
    throng_problem *problem = box_problem(_i ? 10 : 30);
    assert_ok(throng_problem_set_function(problem, _i ? valid_in_a_corner : cusps, 0));
    throng_solver *solver = solver_with(problem, NULL, "evals=3e5 target=0.02 runs=5");
    solved(solver);
    for (int run = 0; run < 5; run++)
        ck_assert_int_eq(throng_solver_run_result(solver, run)->stop, THRONG_STOP_TARGET);
}
END_TEST

START_TEST(a_vast_box_costs_no_digits)
{
    throng_problem *problem = bowl_problem(5);
    assert_ok(throng_problem_set_box(problem, -1e30, 1e30));
    const char *options = text("evals=1e5 target=1e-20 backend=%s", test_backend());
    ck_assert_int_eq(solved(solver_with(problem, methods[_i], options))->stop, THRONG_STOP_TARGET);
}
END_TEST

/* Ripples on a bowl, whose values are then distorted without changing their order. */
typedef struct distortion {
    double centre, scale, offset, outliers_from;
    double path; /* a digest of the points */
} distortion;

static double distorted_ripples(const double *x, int dim, void *user)
{
    distortion *own = user;
    double sum = 0;
    for (int d = 0; d < dim; d++) {
        const double z = 2 * (x[d] + x[(d + 1) % dim] / 2 - own->centre);
        sum += z * z / 4 + 10 * (1 - cos(7 * z));
        own->path = fmod(3 * own->path + x[d], 1);
    }
    sum = ldexp(rint(ldexp(sum, 20)), -20); /* so that an offset rounds nothing away */
    return own->scale * ((sum > own->outliers_from ? 1e30 * sum : sum) + own->offset);
}

/* The population keeps out the descents by slopes, which do need the values. The budget lets every
 * other kind of search run. */
static double path_under(distortion own, int seed)
{
    throng_problem *problem = box_problem(4);
    assert_ok(throng_problem_set_callback(problem, distorted_ripples, &own, 0));
    solved(solver_with(problem, "auto",
                       text("population=8 evals=6e4 seed=%d backend=%s", seed, test_backend())));
    return own.path;
}

START_TEST(scale_offset_and_outliers_change_no_point)
{
    unsigned short random[3] = {0x5eed, (unsigned short)(7919 * _i), (unsigned short)_i};
    const distortion plain = {4 * erand48(random) - 2, 1, 0, INFINITY, 0};
    distortion others[] = {plain, plain, plain};
    others[0].scale = pow(10, 60 * erand48(random) - 30);
    others[1].offset = rint(3e7 * (erand48(random) - 0.5));
    others[2].outliers_from = 10 + 20 * erand48(random);
    const double expected = path_under(plain, _i);
    for (int i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(path_under(others[i], _i) == expected, "distortion %d changes the path", i);
}
END_TEST

/* On the cusps a descent would creep on with its few offspring. It must make way for L-SRTDE, whose
 * hundreds of members fill the rounds. */
START_TEST(many_variables_get_one_long_evolution)
{
    enum { DIM = 30, BUDGET = 300000, SEATS = 64 };
    static double points[SEATS * DIM];
    double values[SEATS];
    throng_solver *solver = solver_with(box_problem(DIM), "auto", text("evals=%d", BUDGET));
    int spent = 0;
    int in_full_rounds = 0;
    while (spent < BUDGET / 2) {
        const int count = answer_round(solver, cusps, DIM, SEATS, points, values);
        in_full_rounds += count == SEATS && spent > BUDGET / 4 ? count : 0;
        spent += count;
    }
    ck_assert_int_gt(in_full_rounds, BUDGET / 8); /* half of that stretch: slopes take a share */
}
END_TEST

void add_tests(void)
{
    add_backend_test(scale_offset_and_outliers_change_no_point, 6);
    add_test(many_variables_get_one_long_evolution, 1);
    add_test(a_generous_budget_costs_an_easy_problem_nothing, 1);
    add_backend_test(several_starts_leave_room_for_a_descent, 1);
    add_test(no_search_keeps_the_budget_without_earning_it, 2);
    add_backend_test(a_vast_box_costs_no_digits, COUNT_OF(methods));
    add_test(is_the_default_and_gives_way_to_other_kinds, 2);
    add_backend_test(wastes_little_on_a_problem_with_one_basin, 2);
    add_long_test(add_backend_test, solves_what_one_of_its_parts_alone_does_not, 3);
    add_backend_test(islands_share_a_large_population, 3);
    add_gpu_test(islands_take_one_path_under_every_schedule, 1);
    add_backend_test(later_searches_are_not_given_up_for_being_infeasible, 1);
    add_backend_test(ranges_need_no_scaling, COUNT_OF(methods));
    add_backend_test(a_minimum_on_the_walls_is_reached, COUNT_OF(methods));
}
