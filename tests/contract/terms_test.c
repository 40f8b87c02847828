/* Integers, log scales, constraints and starts, over every method. `_i` is the method. */
#include <math.h>

#include "design.h"
#include "harness.h"

#define expect(own, condition)                                                                     \
    ck_assert_msg(condition, "%s (%s): %s", method_at(_i)->name, setup_name((own).setup),          \
                  #condition)

/* The callback of each precision comes first, and vouches for the forms that cannot be watched. */
START_TEST(every_form_keeps_the_variables_and_the_ranking)
{
    static const char *const searches[] = {"evals=7", "evals=1003 runs=2",
                                           "evals=1003 local=pattern local_evals=4"};
    for (int search = 0; search < COUNT_OF(searches) - !on_the_cpu(); search++) {
        uint64_t expected = 0;
        for (int i = 0; i < design_setup_count(); i++) {
            design own;
            open_design(&own, _i, design_setup_at(i), searches[search]);
            const throng_status status = solve_design(&own);
            const throng_result *result = throng_solver_result(own.solver);
            ck_assert_msg(result, "%s", throng_last_error());
            expect(own, status == (result->feasible ? THRONG_OK : THRONG_ERROR_INFEASIBLE));
            expect(own,
                   result->feasible == (result->violation == 0) && result->constraint_count == 3);
            expect(own, (result->trace_length > 0) == result->feasible);
            if (!is_source(own.setup)) {
                expect(own, own.seen.strays == 0 && own.seen.calls == result->evaluations);
                expect(own, result->violation == own.seen.best_violation);
                expect(own, result->best_value == own.seen.best_value);
            }
            expected = own.setup.form == CALLBACK ? hash_design_result(&own, false) : expected;
            expect(own, hash_design_result(&own, false) == expected);

            design next;
            open_design(&next, _i, own.setup, "evals=1");
            assert_ok(throng_solver_set_start(next.solver, result->best_point));
            solve_design(&next);
            expect(own, throng_solver_result(next.solver)->best_value == result->best_value);
            close_design(&next);
            close_design(&own);
        }
    }
}
END_TEST

/* The least value is 38 + 2 + 76/100 + 100/76. On a linear scale, one rate in a million would be
 * below 100. */
START_TEST(comes_near_the_constrained_minimum)
{
    design own;
    open_design(&own, _i, design_setup_at(0), "evals=3e4");
    assert_ok(solve_design(&own));
    const double least = 40.76 + 100 / 76.0;
    const double found = throng_solver_result(own.solver)->best_value;
    expect(own, found >= least - 1e-12 &&
                    found < least + (ends_by_itself(method_at(_i)->name) ? 3 : 0.1));
    expect(own, own.seen.small_rates > own.seen.calls / 10);
    close_design(&own);
}
END_TEST

/* More of them than most methods have in a generation, with the best one near the end. */
START_TEST(a_population_of_starts_comes_first)
{
    enum { STARTS = 60 };
    double starts[STARTS][DESIGN_DIM];
    for (int row = 0; row < STARTS; row++)
        memcpy(starts[row], (double[]){38 + (row + 3) % 50 + (row < 50), 1, 76, 2, 0.25},
               sizeof *starts);
    starts[57][0] = 38;
    for (int i = 0; i < design_setup_count() && (i < 2 || on_the_cpu()); i++) {
        design own;
        open_design(&own, _i, design_setup_at(i), "evals=3000");
        assert_ok(throng_solver_set_starts(own.solver, *starts, STARTS));
        assert_ok(solve_design(&own));
        expect(own, throng_solver_result(own.solver)->best_value <= 40.76 + 100 / 76.0 + 1e-13);
        for (int row = 0; !is_source(own.setup) && !method_has_local_step(_i) && row < STARTS;
             row++)
            for (int d = 0; d < DESIGN_DIM; d++)
                expect(own, own.seen.first_points[row][d] == starts[row][d]);
        close_design(&own);
    }
}
END_TEST

static double scaled_bits(const double *x, int dim, double *g, void *user)
{
    (void)dim;
    g[0] = x[2];
    return *(const double *)user * (x[0] + x[1] + x[2]);
}

static throng_solver *solver_for(throng_problem *problem, int method, const char *evals)
{
    throng_solver *solver = NULL;
    assert_ok(throng_solver_create(problem, method_at(method)->name, &solver));
    assert_ok(throng_solver_set(solver, "backend", test_backend()));
    assert_ok(throng_solver_set(solver, "evals", evals));
    throng_problem_free(problem);
    return solver;
}

static throng_problem *whole_problem(int dim, double lower, double upper)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create(contract_context(), dim, &problem));
    assert_ok(throng_problem_set_box(problem, lower, upper));
    for (int d = 0; d < dim; d++)
        assert_ok(throng_problem_set_variable(problem, d, NULL, THRONG_INTEGER));
    return problem;
}

START_TEST(no_scale_of_the_objective_outweighs_a_constraint)
{
    static double scales[] = {1, 1e12, 1e-12, 1e250};
    for (int i = 0; i < COUNT_OF(scales); i++) {
        throng_problem *problem = whole_problem(3, 0, 1);
        assert_ok(throng_problem_set_maximize(problem, true));
        assert_ok(throng_problem_set_constraints(problem, 0, 1));
        assert_ok(throng_problem_set_constrained_callback(problem, scaled_bits, &scales[i], 0));
        throng_solver *solver = solver_for(problem, _i, "5000");
        assert_ok(throng_solver_run(solver));
        ck_assert_double_eq(throng_solver_result(solver)->best_value, 2 * scales[i]);
        throng_solver_free(solver);
    }
}
END_TEST

static double whole_bowl(const double *x, int dim, void *user)
{
    double sum = 0;
    for (int d = 0; d < dim; d++) {
        *(int *)user += x[d] != floor(x[d]) || x[d] < 1 || x[d] > 90;
        sum += (x[d] - 6 * d) * (x[d] - 6 * d);
    }
    return sum;
}

START_TEST(sixteen_integers_are_whole_and_in_range_at_every_call)
{
    int strays = 0;
    throng_problem *problem = whole_problem(16, 1, 90);
    assert_ok(throng_problem_set_callback(problem, whole_bowl, &strays, 0));
    throng_solver *solver = solver_for(problem, _i, "2e4");
    assert_ok(throng_solver_run(solver));
    const throng_result *result = throng_solver_result(solver);
    ck_assert_double_eq(whole_bowl(result->best_point, 16, &strays), result->best_value);
    ck_assert_int_eq(strays, 0);
    throng_solver_free(solver);
}
END_TEST

static double second_variable(const double *x, int dim, void *user)
{
    (void)dim;
    *(int *)user += x[0] < 1e-4 || x[1] < 1e-4 || x[0] > 1.5 || x[1] > 1.5;
    return x[1];
}

START_TEST(a_log_scale_keeps_to_its_bounds_by_the_bit)
{
    for (int f32 = 0; f32 < 2; f32++) {
        int strays = 0;
        throng_problem *problem = whole_problem(2, 1e-4, 1.5);
        for (int d = 0; d < 2; d++)
            assert_ok(throng_problem_set_variable(problem, d, NULL, THRONG_LOG_SCALE));
        assert_ok(throng_problem_set_callback(problem, second_variable, &strays, 0));
        throng_solver *solver = solver_for(problem, _i, "5000");
        assert_ok(throng_solver_set(solver, "precision", f32 ? "f32" : "f64"));
        assert_ok(throng_solver_run(solver));
        ck_assert_int_eq(strays, 0);
        ck_assert_double_lt(throng_solver_result(solver)->best_value, 1.01e-4);
        throng_solver_free(solver);
    }
}
END_TEST

void add_tests(void)
{
    const int methods = method_count();
    add_backend_test(every_form_keeps_the_variables_and_the_ranking, methods);
    add_backend_test(comes_near_the_constrained_minimum, methods);
    add_backend_test(a_population_of_starts_comes_first, methods);
    add_backend_test(no_scale_of_the_objective_outweighs_a_constraint, methods);
    add_backend_test(sixteen_integers_are_whole_and_in_range_at_every_call, methods);
    add_backend_test(a_log_scale_keeps_to_its_bounds_by_the_bit, methods);
}
