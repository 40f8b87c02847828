/* The integrators, against exact solutions. */
#define THRONG_ODE_STATES 50
#include <throng/ode.h>

#include "fitting.h"
#include "solving.h"

enum { CASH_KARP, RKC, SWITCHING, IMPLICIT, METHODS };

static bool integrate(int method, throng_ode *ode, throng_rates *rates, int n, double *y,
                      double until)
{
    ode->is_stiff_ |= method == IMPLICIT;
    return method == RKC         ? throng_rkc(ode, rates, NULL, n, y, until)
           : method == CASH_KARP ? throng_cash_karp(ode, rates, NULL, n, y, until)
                                 : throng_integrate(ode, rates, NULL, n, y, until);
}

static long calls;

/* Nonlinear, coupled, and dependent on time: y = (exp(sin t^2), exp(cos t^2)). */
static void fehlberg(double t, const double *y, const double *parameters, double *dydt)
{
    (void)parameters;
    dydt[0] = 2 * t * y[0] * log(y[1]);
    dydt[1] = -2 * t * y[1] * log(y[0]);
}

static double fehlberg_error(double t, const double *y)
{
    return hypot(y[0] - exp(sin(t * t)), y[1] - exp(cos(t * t)));
}

/* 0 stages stand for Cash-Karp, and 1 for the implicit step. */
static double error_with_steps(int stages, int steps)
{
    const throng_system system = {fehlberg, NULL, 2};
    const double h = 2.0 / steps;
    double y[2] = {1, M_E};
    for (int step = 0; step < steps; step++) {
        double slope[2];
        double next[2];
        double error[2];
        fehlberg(step * h, y, NULL, slope);
        if (stages == 0)
            throng_cash_karp_step(system, step * h, h, y, slope, next, error);
        else if (stages == 1)
            throng_implicit_step(system, 1, step * h, h, 1, y, slope, next, error);
        else
            throng_rkc_step(system, step * h, h, stages, y, slope, next);
        memcpy(y, next, sizeof y);
    }
    return fehlberg_error(2, y);
}

static const int stage_counts[] = {0, 1, 2, 3, 7, 40, 500};

START_TEST(halving_the_step_shows_the_order)
{
    const int stages = stage_counts[_i];
    const double order = log2(error_with_steps(stages, 200) / error_with_steps(stages, 400));
    ck_assert_double_eq_tol(order, stages < 2 ? 5 : 2, 0.1);
}
END_TEST

START_TEST(cash_karps_estimate_falls_with_the_fifth_power)
{
    double sizes[2];
    for (int i = 0; i < 2; i++) {
        const double y[2] = {exp(sin(1)), exp(cos(1))};
        double slope[2];
        double next[2];
        double error[2];
        fehlberg(1, y, NULL, slope);
        throng_cash_karp_step((throng_system){fehlberg, NULL, 2}, 1, 0.01 / (1 + i), y, slope, next,
                              error);
        sizes[i] = hypot(error[0], error[1]);
    }
    ck_assert_double_eq_tol(log2(sizes[0] / sizes[1]), 5, 0.15);
}
END_TEST

START_TEST(the_error_follows_the_tolerance)
{
    double earlier = INFINITY;
    for (int digits = 4; digits <= 10; digits += 2) {
        const double tolerance = pow(10, -digits);
        throng_ode ode = throng_ode_start(0, tolerance, tolerance, 1000000);
        double y[2] = {1, M_E};
        for (int stop = 1; stop <= 7; stop++)
            ck_assert(integrate(_i, &ode, fehlberg, 2, y, 0.3 * stop));
        ck_assert_double_eq(ode.t, 0.3 * 7);
        const double error = fehlberg_error(ode.t, y);
        ck_assert_double_le(error, 30 * (_i == RKC ? pow(tolerance, 2.0 / 3) : tolerance));
        ck_assert_double_le(error, earlier / 10);
        earlier = error;
    }
}
END_TEST

static void decay(double t, const double *y, const double *rate, double *dydt)
{
    (void)t;
    dydt[0] = -*rate * y[0];
}

START_TEST(rkc_is_stable_as_far_as_its_stages_are_chosen)
{
    for (int stages = 2; stages <= 500; stages += 1 + stages / 4)
        for (int part = 1; part <= 50; part++) {
            const double rate = (stages * stages - 1) / 1.54 * part / 50;
            double next = 0;
            throng_rkc_step((throng_system){decay, &rate, 1}, 0, 1, stages, &(double){1},
                            &(double){-rate}, &next);
            ck_assert_double_le(fabs(next), 1);
        }
}
END_TEST

enum { CELLS = THRONG_ODE_STATES };

static void heat(double t, const double *y, const double *parameters, double *dydt)
{
    (void)t, (void)parameters;
    calls++;
    for (int i = 0; i < CELLS; i++)
        dydt[i] = ((i > 0 ? y[i - 1] : 0) - 2 * y[i] + (i < CELLS - 1 ? y[i + 1] : 0)) *
                  ((CELLS + 1) * (CELLS + 1));
}

static double heat_eigenvalue(int mode)
{
    return pow(2 * (CELLS + 1) * sin(mode * M_PI / (2 * (CELLS + 1))), 2);
}

static double heat_mode(int mode, int i, double t)
{
    return exp(-heat_eigenvalue(mode) * t) * sin(mode * M_PI * (i + 1) / (CELLS + 1));
}

/* The state is the slowest mode, so its own rates say nothing of the fastest. */
START_TEST(power_iteration_finds_the_spectral_radius)
{
    double y[CELLS];
    double slope[CELLS];
    double direction[CELLS] = {0};
    for (int i = 0; i < CELLS; i++)
        y[i] = _i * heat_mode(1, i, 0);
    heat(0, y, NULL, slope);
    const double radius =
        throng_spectral_radius((throng_system){heat, NULL, CELLS}, 0, y, slope, direction);
    ck_assert_double_ge(1.2 * radius, heat_eigenvalue(CELLS));
    ck_assert_double_le(radius, 1.001 * heat_eigenvalue(CELLS));
}
END_TEST

START_TEST(rkc_solves_a_stiff_system_with_far_less_work)
{
    long work[2];
    for (int is_rkc = 0; is_rkc < 2; is_rkc++) {
        double y[CELLS];
        for (int i = 0; i < CELLS; i++)
            y[i] = heat_mode(1, i, 0) + heat_mode(40, i, 0);
        throng_ode ode = throng_ode_start(0, 1e-5, 1e-5, 100000);
        calls = 0;
        ck_assert(integrate(is_rkc, &ode, heat, CELLS, y, 0.5));
        work[is_rkc] = calls;
        for (int i = 0; i < CELLS; i++)
            ck_assert_double_eq_tol(y[i], heat_mode(1, i, 0.5), 1e-4);
    }
    ck_assert_int_lt(5 * work[1], work[0]);
}
END_TEST

static void robertson(double t, const double *y, const double *parameters, double *dydt)
{
    (void)t, (void)parameters;
    dydt[0] = -0.04 * y[0] + 1e4 * y[1] * y[2];
    dydt[2] = 3e7 * y[1] * y[1];
    dydt[1] = -dydt[0] - dydt[2];
}

/* The values are those of scipy's Radau at a tolerance of 1e-12. */
START_TEST(rkc_solves_robertsons_problem_within_a_cap_that_stops_cash_karp)
{
    throng_ode ode = throng_ode_start(0, 1e-7, 1e-12, 3000);
    double y[3] = {1, 0, 0};
    ck_assert(throng_rkc(&ode, robertson, NULL, 3, y, 40));
    assert_near(y[0], 0.7158270687, 1e-5);
    assert_near(y[1], 9.185534765e-6, 3e-5);
    assert_near(y[2], 0.2841637457, 3e-5);

    ode = throng_ode_start(0, 1e-7, 1e-12, 3000);
    ck_assert(!throng_cash_karp(&ode, robertson, NULL, 3, (double[]){1, 0, 0}, 40));
    ck_assert_int_eq(ode.steps_left, 0);
}
END_TEST

/* Hairer and Wanner's reference values, from the Test Set for IVP Solvers. */
START_TEST(stiffness_is_noticed_and_crossed_in_few_steps)
{
    throng_ode ode = throng_ode_start(0, 1e-8, 1e-18, 3000);
    double y[3] = {1, 0, 0};
    ck_assert(throng_integrate(&ode, robertson, NULL, 3, y, 40));
    assert_near(y[1], 9.185534765e-6, 1e-7);
    ck_assert(throng_integrate(&ode, robertson, NULL, 3, y, 1e11));
    assert_near(y[0], 2.083340149701255e-8, 1e-5);
    assert_near(y[1], 8.333360770334713e-14, 1e-5);

    double cells[CELLS];
    for (int i = 0; i < CELLS; i++)
        cells[i] = heat_mode(1, i, 0) + heat_mode(40, i, 0);
    ode = throng_ode_start(0, 1e-7, 1e-9, 200);
    ck_assert(throng_integrate(&ode, heat, NULL, CELLS, cells, 0.5));
    for (int i = 0; i < CELLS; i++)
        ck_assert_double_eq_tol(cells[i], heat_mode(1, i, 0.5), 1e-7);
}
END_TEST

START_TEST(a_system_that_is_not_stiff_takes_cash_karps_very_steps)
{
    double y[2][2] = {{1, M_E}, {1, M_E}};
    for (int i = 0; i < 2; i++) {
        throng_ode ode = throng_ode_start(0, 1e-9, 1e-9, 10000);
        ck_assert(integrate(i ? SWITCHING : CASH_KARP, &ode, fehlberg, 2, y[i], 4));
    }
    ck_assert(y[0][0] == y[1][0] && y[0][1] == y[1][1]);
}
END_TEST

static int fault;

static void faulty(double t, const double *y, const double *parameters, double *dydt)
{
    (void)parameters;
    const double rates[] = {y[0] * y[0],  t > 0.5 ? NAN : 1, INFINITY,
                            1e300 * y[0], -1e300 * y[0],     1 / (0.7 - t) / (0.7 - t)};
    dydt[0] = rates[fault];
}

START_TEST(divergence_is_a_failure)
{
    fault = _i / METHODS;
    throng_ode ode = throng_ode_start(0, 1e-6, 1e-9, 20000);
    double y = 1;
    const bool is_mere_decay = fault == 4 && _i % METHODS == IMPLICIT;
    ck_assert(integrate(_i % METHODS, &ode, faulty, 1, &y, 2) == is_mere_decay);
    ck_assert(is_mere_decay ? fabs(y) < 1e-9 : ode.t < 1.01);
}
END_TEST

START_TEST(odd_requests_are_refused_and_tiny_ones_met)
{
    throng_ode ode = throng_ode_start(1, 1e-6, 1e-9, 100);
    double y[2] = {exp(sin(1)), exp(cos(1))};
    ck_assert(integrate(_i, &ode, fehlberg, 2, y, 1));
    ck_assert(integrate(_i, &ode, fehlberg, 2, y, nextafter(1, 2)));
    ck_assert(integrate(_i, &ode, fehlberg, 2, y, 1.01));
    ck_assert(!integrate(_i, &ode, fehlberg, 2, y, 0.5));
    ck_assert(!integrate(_i, &ode, fehlberg, 2, y, NAN));
    ck_assert(!integrate(_i, &ode, fehlberg, THRONG_ODE_STATES + 1, y, 2));
    ck_assert_double_le(fehlberg_error(1.01, y), 1e-5);
    ck_assert(!integrate(_i, &ode, fehlberg, 2, y, INFINITY));
}
END_TEST

static throng_problem *logistic_problem(int variant)
{
    return source_problem(
        2, text("%s#include <throng/ode.h>\n"
                "static void rates(double t, const double *y, const double *k, double *dydt)\n"
                "{ dydt[0] = k[0] * y[0] * (1 - y[0]); }\n"
                "%s\n"
                "{ throng_ode ode = throng_ode_start(0, 1e-9, 1e-12, 100000);\n"
                "  double y[1] = {x[1]}, k[1] = {x[0]};\n"
                "  return throng_%s(&ode, rates, k, 1, y, 2) ? y[0] : NAN; }\n",
                variant < 2 ? "" : "#include <throng/objective.h>\n",
                variant < 2
                    ? "double objective(const double *x, int n)"
                    : "throng_real objective(const throng_real *x, int n, const throng_data *d)",
                variant % 2 ? "rkc" : "integrate"));
}

START_TEST(an_objective_integrates_its_own_system)
{
    throng_solver *solver =
        solver_with(logistic_problem(_i), "pso",
                    text("backend=%s precision=%s", test_backend(), _i < 2 ? "f64" : "f32"));
    double values[3];
    assert_ok(
        throng_solver_evaluate(solver, (const double[]){1.5, 0.125, -1, 0.5, 3, -1}, 3, values));
    assert_near(values[0], 1 / (1 + 7 * exp(-3)), _i ? 1e-5 : 1e-8);
    assert_near(values[1], 1 / (1 + exp(2)), _i ? 1e-5 : 1e-8);
    ck_assert(isnan(values[2]));
}
END_TEST

START_TEST(such_an_objective_compiles_for_the_gpu)
{
    assert_ok(throng_solver_check(solver_with(logistic_problem(3), "pso", "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_test(halving_the_step_shows_the_order, COUNT_OF(stage_counts));
    add_test(cash_karps_estimate_falls_with_the_fifth_power, 1);
    add_test(the_error_follows_the_tolerance, METHODS);
    add_test(rkc_is_stable_as_far_as_its_stages_are_chosen, 1);
    add_test(power_iteration_finds_the_spectral_radius, 2);
    add_test(rkc_solves_a_stiff_system_with_far_less_work, 1);
    add_test(rkc_solves_robertsons_problem_within_a_cap_that_stops_cash_karp, 1);
    add_test(stiffness_is_noticed_and_crossed_in_few_steps, 1);
    add_test(a_system_that_is_not_stiff_takes_cash_karps_very_steps, 1);
    add_test(divergence_is_a_failure, 6 * METHODS);
    add_test(odd_requests_are_refused_and_tiny_ones_met, METHODS);
    add_backend_test(an_objective_integrates_its_own_system, 4);
    add_cuda_build_test(such_an_objective_compiles_for_the_gpu, 1);
}
