/* Lennard-Jones clusters, and the dynamics that hopping runs on them. */
#include <math.h>

#pragma GCC diagnostic ignored "-Wunused-function" /* the phases that a method would define */
#include "../../algorithms/hopping/dynamics.h"
#include "point_sets.h"
#include "slopes.h"

static double plain_energy(const double *x, int dim, double *gradient)
{
    double energy = 0;
    memset(gradient, 0, (size_t)dim * sizeof *gradient);
    for (int i = 0; i < dim; i += 3)
        for (int j = 0; j < i; j += 3) {
            const double r = hypot(x[i] - x[j], hypot(x[i + 1] - x[j + 1], x[i + 2] - x[j + 2]));
            energy += 4 * (pow(r, -12) - pow(r, -6));
            for (int axis = 0; axis < 3; axis++) {
                const double slope =
                    (24 * pow(r, -7) - 48 * pow(r, -13)) * (x[i + axis] - x[j + axis]) / r;
                gradient[i + axis] += slope;
                gradient[j + axis] -= slope;
            }
        }
    return energy;
}

/* On a lattice, and a little off it. The first is at the origin, as a vector's padding is. */
static double *loose_cluster(int atoms, uint64_t seed)
{
    double *x = lasting(3 * (size_t)atoms, sizeof *x);
    for (int i = 3; i < 3 * atoms; i++)
        x[i] = 1.1 * (i / 3 >> 2 * (i % 3) & 3) + 0.1 * next_uniform(&seed);
    return x;
}

START_TEST(energy_and_forces_follow_the_formula)
{
    static const int sizes[] = {2, 9, 33, 3, 16, 64};
    static const char *const simds[] = {"simd=auto", "simd=portable"};
    const int dim = 3 * sizes[_i];
    const double *x = loose_cluster(sizes[_i], 1);
    double expected[192];
    double gradient[192];
    const double energy = plain_energy(x, dim, expected);
    for (int i = 0; i < (strcmp(test_backend(), "cpu") == 0 ? 2 : 1); i++) {
        throng_problem *problem = named_problem(text("lj:%d", sizes[_i]), 0);
        throng_solver *solver = solver_here(problem, NULL, simds[i]);
        ck_assert_double_eq_tol(value_at(solver, x), energy, 1e-11);
        assert_ok(throng_solver_check_gradient(solver, x, gradient, NULL));
        for (int d = 0; d < dim; d++)
            ck_assert_double_eq_tol(gradient[d], expected[d], 1e-10);
        ck_assert_double_eq_tol(
            value_at(solver_here(problem, "pso", text("%s precision=f32", simds[i])), x), energy,
            1e-3);
    }
}
END_TEST

static const double wide[] = {-50, 50};

static double worst_drift(int steps)
{
    enum { DIM = 24 };
    const throng_box box = {DIM, 0, wide, wide + 1};
    const double time_step = 0.5 / 100 / steps; /* half a unit of time, in widths of the box */
    double *x = loose_cluster(DIM / 3, 2);
    double velocity[DIM] = {0};
    double gradient[DIM];
    const double total = plain_energy(x, DIM, gradient);
    double worst = 0;
    for (int step = 0; step < steps; step++) {
        hop_half_kick(box, velocity, gradient, 1, time_step);
        hop_drift(box, x, velocity, time_step, x);
        const double potential = plain_energy(x, DIM, gradient);
        worst = fmax(
            worst, fabs(potential + hop_half_kick(box, velocity, gradient, 1, time_step) - total));
    }
    return worst;
}

START_TEST(verlets_error_falls_with_the_square_of_the_step)
{
    for (int steps = 100; steps <= 400; steps *= 2)
        ck_assert_double_eq_tol(log2(worst_drift(steps) / worst_drift(2 * steps)), 2, 0.03);
}
END_TEST

START_TEST(an_escape_neither_drifts_nor_spins)
{
    enum { ATOMS = 40 };
    const double *x = loose_cluster(ATOMS, 3);
    double velocity[3 * ATOMS];
    uint64_t seed = 4;
    for (int d = 0; d < 3 * ATOMS; d++)
        velocity[d] = next_uniform(&seed) + x[d / 3 * 3 + (d + 1) % 3];
    hop_hold_still(ATOMS, x, velocity);
    for (int a = 0, b = 1; a < 3; a++, b = (b + 1) % 3) {
        double momentum = 0;
        double spin = 0;
        for (int i = 0; i < 3 * ATOMS; i += 3) {
            momentum += velocity[i + a];
            spin += x[i + a] * velocity[i + b] - x[i + b] * velocity[i + a];
        }
        ck_assert_double_eq_tol(momentum, 0, 1e-10);
        ck_assert_double_eq_tol(spin, 0, 0.01);
    }
}
END_TEST

/* The energies are those of the Cambridge Cluster Database. */
static const struct {
    int atoms;
    double energy;
} known[] = {{13, -44.326801}, {2, -1},          {3, -3},
             {7, -16.505384},  {19, -72.659782}, {26, -108.315616}};

START_TEST(hopping_finds_small_clusters_and_their_modes)
{
    const int atoms = known[_i].atoms;
    throng_solver *solver =
        solver_here(named_problem(text("lj:%d", atoms), 0), NULL,
                    text("population=8 evals=1e6 target=%.7f", known[_i].energy + 1e-6));
    const throng_result *result = solved(solver);
    ck_assert_double_eq_tol(result->best_value, known[_i].energy, 1.001e-6);
    const throng_modes *modes = NULL;
    assert_ok(throng_solver_modes(solver, result->best_point, &modes));
    ck_assert_str_eq(modes->verdict, "minimum");
    ck_assert_int_eq(modes->flat, atoms == 2 ? 5 : 6);
    ck_assert_int_eq(modes->negative, 0);
}
END_TEST

/* The bond's stiffness is 72 / 2^(1/3), and the reduced mass a half. */
START_TEST(the_dimers_frequency_has_its_closed_form)
{
    const double half = pow(2, 1.0 / 6) / 2 / sqrt(3);
    const throng_modes *modes = NULL;
    assert_ok(throng_solver_modes(solver_here(named_problem("lj", 6), NULL, ""),
                                  (double[]){half, half, half, -half, -half, -half}, &modes));
    ck_assert_double_eq_tol(sqrt(modes->eigenvalues[5]), 12 / pow(2, 1.0 / 6), 1e-6);
}
END_TEST

/* Nearly relaxed and nearly along an axis, where the curvature of a turn is as small as the error
 * of measuring it. */
START_TEST(a_dimer_has_five_flat_modes_however_it_is_strained)
{
    throng_solver *solver = solver_here(named_problem("lj", 6), NULL, "");
    for (int step = -100; step <= 100; step++) {
        const double length =
            pow(2, 1.0 / 6) + copysign(1e-11 * pow(1.1, fabs((double)step)), step);
        const throng_modes *modes = NULL;
        assert_ok(throng_solver_modes(solver, (double[]){0, 0, 0, 0.6 * length, 1e-5, 0.8 * length},
                                      &modes));
        ck_assert_msg(modes->flat == 5, "%d at step %d", modes->flat, step);
    }
}
END_TEST

/* A square would rather be a rhombus, or fold. */
START_TEST(a_square_is_a_saddle)
{
    const double side = pow(2 * (4 + 2.0 / 64) / (4 + 2.0 / 8), 1.0 / 6);
    const throng_modes *modes = NULL;
    assert_ok(throng_solver_modes(solver_here(named_problem("lj:4", 0), NULL, ""),
                                  (double[]){0, 0, 0, side, 0, 0, side, side, 0, 0, side, 0},
                                  &modes));
    ck_assert_str_eq(modes->verdict, "saddle");
    ck_assert_int_eq(modes->flat, 6);
    ck_assert_int_eq(modes->negative, 2);
}
END_TEST

/* Any card takes between 1 W and 2 kW. */
START_TEST(joules_come_only_from_a_counter_over_a_long_enough_run)
{
    throng_problem *problem = named_problem("lj:13", 0);
    ck_assert(isnan(solved(solver_here(problem, NULL, "population=8 evals=16"))->joules));
    if (isnan(throng_context_energy(own_context(), test_backend(), 0))) {
        ck_assert(isnan(solved(solver_here(problem, NULL, "population=8 time=1.05"))->joules));
        return;
    }
    const throng_result *result = solved(solver_here(problem, NULL, "population=8 time=1.05"));
    ck_assert_double_gt(result->joules / result->seconds, 1);
    ck_assert_double_lt(result->joules / result->seconds, 2000);
}
END_TEST

START_TEST(sizes_are_checked)
{
    throng_problem *problem = NULL;
    static const char *const names[] = {"lj:1", "lj:2049", "lj:x", "lj:13x", "lj:-5"};
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_status(throng_problem_create_named(own_context(), names[i], 0, &problem),
                      THRONG_ERROR_INPUT, "2 to 2,048 atoms");
    assert_status(throng_problem_create_named(own_context(), "lj:13", 13, &problem),
                  THRONG_ERROR_INPUT, "has 39 dimensions");
    assert_status(throng_problem_create_named(own_context(), "lj", 10, &problem),
                  THRONG_ERROR_INPUT, "three coordinates");
}
END_TEST

void add_tests(void)
{
    add_test(energy_and_forces_follow_the_formula, 6);
    add_gpu_test(energy_and_forces_follow_the_formula, 3);
    add_test(verlets_error_falls_with_the_square_of_the_step, 1);
    add_test(an_escape_neither_drifts_nor_spins, 1);
    add_test(hopping_finds_small_clusters_and_their_modes, COUNT_OF(known));
    add_gpu_test(hopping_finds_small_clusters_and_their_modes, 2);
    add_test(the_dimers_frequency_has_its_closed_form, 1);
    add_test(a_dimer_has_five_flat_modes_however_it_is_strained, 1);
    add_test(a_square_is_a_saddle, 1);
    add_backend_test(joules_come_only_from_a_counter_over_a_long_enough_run, 1);
    add_test(sizes_are_checked, 1);
}
