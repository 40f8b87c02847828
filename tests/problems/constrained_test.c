/* The constrained problems at their published solutions. */
#include <math.h>

#include "harness.h"
#include "solving.h"

static const struct {
    const char *name;
    double value;
    int active; /* constraints that the solution lies on */
    double x[13];
} published[] = {
    {"g01", -15, 6, {1, 1, 1, 1, 1, 1, 1, 1, 1, 3, 3, 3, 1}},
    {"g04", -30665.539, 2, {78, 33, 29.995256025682, 45, 36.775812905788}},
    {"g06", -6961.81388, 2, {14.095, 0.84296078921548}},
    {"g07",
     24.3062091,
     6,
     {2.171996371, 2.363682974, 8.773925739, 5.095984437, 0.990654757, 1.430573929, 1.321644154,
      9.828725765, 8.280091589, 8.375926648}},
    {"g08", -0.09582504, 0, {1.2279713526, 4.2453733661}},
    {"g09",
     680.6300574,
     2,
     {2.330499351, 1.951372368, -0.477541400, 4.365726249, -0.624486959, 1.038130994, 1.594226678}},
    {"g11", 0.7499, 1, {-0.70703607, 0.5}},
    {"welded-beam", 1.724852, 4, {0.2057296398, 3.4704886656, 9.0366239104, 0.2057296398}},
    {"spring", 0.01266523, 2, {0.0516890611, 0.3567177400, 11.28896575}},
    {"pressure-vessel", 6059.714, 2, {13, 7, 42.0984455959, 176.6365958424}},
};

START_TEST(the_published_solution_has_its_value_and_active_constraints)
{
    throng_problem *problem = named_problem(published[_i].name, 0);
    const throng_score *score = NULL;
    assert_ok(throng_solver_score(solver_with(problem, NULL, text("backend=%s", test_backend())),
                                  published[_i].x, &score));
    ck_assert_double_eq_tol(score->value / published[_i].value, 1, 5e-7);
    ck_assert_double_eq_tol(throng_problem_optimum(problem) / published[_i].value, 1, 5e-7);
    ck_assert_double_lt(score->violation, 1e-5);
    int active = 0;
    for (int i = 0; i < score->constraint_count; i++)
        active += fabs(score->constraints[i]) < 2e-4;
    ck_assert_int_eq(active, published[_i].active);
}
END_TEST

/* A constraint that was too loose would let the search pass the optimum. */
START_TEST(auto_reaches_the_optimum_and_no_further)
{
    throng_problem *problem = named_problem(published[_i].name, 0);
    const throng_result *result =
        solved(solver_with(problem, NULL, text("evals=6e4 runs=2 backend=%s", test_backend())));
    ck_assert_double_eq_tol(result->best_value / throng_problem_optimum(problem), 1, 1e-8);
}
END_TEST

START_TEST(g08_is_finite_on_its_walls)
{
    throng_solver *solver = solver_with(named_problem("g08", 0), NULL, "");
    ck_assert_double_eq_tol(value_at(solver, (double[]){0, 0.25}),
                            value_at(solver, (double[]){1e-9, 0.25}), 1e-4);
    ck_assert_double_eq(value_at(solver, (double[]){0, 0}), 0);
}
END_TEST

void add_tests(void)
{
    add_backend_test(the_published_solution_has_its_value_and_active_constraints,
                     COUNT_OF(published));
    add_backend_test(auto_reaches_the_optimum_and_no_further, COUNT_OF(published));
    add_test(g08_is_finite_on_its_walls, 1);
}
