/* The built-in problems against pymoo's values, and the default method on them. */
#include <stdlib.h>

#include "reference.h"

#define FRONTS "../shared/data/fronts"

static int read_numbers(char *field, double *numbers)
{
    int count = 0;
    for (char *end = field; numbers[count] = strtod(field, &end), end != field; field = end)
        count++;
    return count;
}

/* Takes a line's first three fields, and leaves the rest. */
static throng_problem *problem_of(char **line)
{
    const char *name = strsep(line, ",");
    const long dim = strtol(strsep(line, ","), NULL, 10);
    const long objectives = strtol(strsep(line, ","), NULL, 10);
    throng_problem *problem = named_problem(strcmp(name, "welded_beam") == 0 ? "beam"
                                            : objectives == 5                ? text("%s:m5", name)
                                                                             : name,
                                            0);
    ck_assert_int_eq(throng_problem_dim(problem), dim);
    return problem;
}

static char *rows_of(const char *file)
{
    return strchr(text("%s", read_whole(file)), '\n') + 1;
}

START_TEST(values_agree_with_the_reference)
{
    char *rest = rows_of(FRONTS "/values.csv");
    for (int row = 0; *rest; row++) {
        char *line = strsep(&rest, "\n");
        if (strcmp(test_backend(), "cpu") != 0 && row % 9 != 2) /* each call compiles or loads */
            continue;
        throng_solver *solver =
            solver_with(problem_of(&line), NULL, text("backend=%s", test_backend()));
        double x[31];
        double expected[12];
        read_numbers(strsep(&line, ","), x);
        const int objectives = read_numbers(strsep(&line, ","), expected);
        const int constraints = read_numbers(line, expected + objectives);
        const throng_score *score = NULL;
        assert_ok(throng_solver_score(solver, x, &score));
        ck_assert(score->objective_count == objectives && score->constraint_count == constraints);
        for (int i = 0; i < objectives + constraints; i++)
            ck_assert_msg(
                fabs((i < objectives ? score->values[i] : score->constraints[i - objectives]) -
                     expected[i]) <= 1e-11 * (1 + fabs(expected[i])),
                "row %d, number %d", row + 2, i + 1);
    }
}
END_TEST

/* The share is by the table's own scale and true hypervolume. */
START_TEST(hypervolumes_are_on_the_reference_scale)
{
    char *rest = rows_of(FRONTS "/suite.csv");
    while (*rest) {
        char *line = strsep(&rest, "\n");
        throng_problem *problem = problem_of(&line);
        double ideal[6] = {0};
        double nadir[6] = {0};
        strsep(&line, ",");
        const int objectives = read_numbers(strsep(&line, ","), ideal);
        read_numbers(strsep(&line, ","), nadir);
        ck_assert_double_eq_tol(throng_problem_optimum(problem), strtod(line, NULL), 2e-6);
        const throng_result *result =
            solved(solver_with(problem, "nsga3", "population=20 evals=2000 front_size=10"));
        double scaled[50];
        for (int i = 0; i < result->front_size * objectives; i++)
            scaled[i] = (result->front_values[i] - ideal[i % objectives]) /
                        (nadir[i % objectives] - ideal[i % objectives]);
        ck_assert_double_eq_tol(result->best_value,
                                hypervolume_by_brute_force(scaled, result->front_size, objectives,
                                                           (double[]){1.1, 1.1, 1.1, 1.1, 1.1}),
                                1e-4);
    }
}
END_TEST

static const struct {
    const char *problem, *method, *options;
    double share, igd_plus; /* at least, and at most */
} searches[] = {
    {"zdt1", NULL, "evals=15e3", 0.99, 0.005},
    {"zdt3", NULL, "evals=15e3", 0.99, 0.005},
    {"zdt6", "nsga2", "", 0.96, 0.02},
    {"dtlz1", NULL, "", 0.96, 0.03},
    {"dtlz2", "nsga2", "evals=1e4", 0.91, 0.04},
    {"dtlz2", "nsga3", "evals=1e4", 0.92, 0.03},
    {"dtlz2:m4", NULL, "evals=6e3", 0.88, 0.06},
    {"dtlz2:m8", NULL, "", 0.8, 0.25},
    {"dtlz5", NULL, "evals=8e3", 0.98, 0.005},
    {"dtlz7", NULL, "evals=1e4", 0.94, 0.02},
    {"wfg2", NULL, "evals=2e4", 0.97, 0.03},
    {"beam", NULL, "", 0.98, NAN},
    {"osy", NULL, "", 0.97, NAN},
};

START_TEST(searches_come_near_the_true_fronts)
{
    throng_problem *problem = named_problem(searches[_i].problem, 0);
    throng_solver *solver = solver_with(
        problem, searches[_i].method, text("backend=%s %s", test_backend(), searches[_i].options));
    const throng_result *result = solved(solver);
    ck_assert_int_eq(result->front_size, 100);
    ck_assert_double_gt(result->best_value, searches[_i].share * throng_problem_optimum(problem));
    ck_assert_double_lt(result->best_value, throng_problem_optimum(problem));
    ck_assert(isnan(searches[_i].igd_plus) ? isnan(result->igd_plus)
                                           : result->igd_plus < searches[_i].igd_plus);
    assert_true_front(solver, problem, result);
}
END_TEST

START_TEST(the_hypervolume_of_many_objectives_is_estimated_closely)
{
    const throng_result *result =
        solved(solver_with(named_problem("dtlz2:m6", 0), NULL, "evals=3e3 front_size=30"));
    double volume = NAN;
    assert_ok(throng_hypervolume(result->front_values, result->front_size, 6,
                                 (double[]){1.1, 1.1, 1.1, 1.1, 1.1, 1.1}, &volume));
    ck_assert_double_eq_tol(result->best_value / volume, 1, 0.02);
}
END_TEST

START_TEST(impossible_variants_are_refused)
{
    static const struct {
        const char *name, *message;
        int dim;
    } cases[] = {{"zdt1:m3", "no variants", 0},
                 {"dtlz2:5", "from m2 to m20", 0},
                 {"dtlz2:m21", "from m2 to m20", 0},
                 {"dtlz2:m5", "more than 4 variables", 4},
                 {"wfg2", "an even number", 7}};
    throng_problem *problem = NULL;
    for (int i = 0; i < COUNT_OF(cases); i++)
        assert_status(
            throng_problem_create_named(own_context(), cases[i].name, cases[i].dim, &problem),
            THRONG_ERROR_INPUT, cases[i].message);
}
END_TEST

void add_tests(void)
{
    add_data_test(add_backend_test, FRONTS, values_agree_with_the_reference, 1);
    add_data_test(add_test, FRONTS, hypervolumes_are_on_the_reference_scale, 1);
    add_long_test(add_backend_test, searches_come_near_the_true_fronts, COUNT_OF(searches));
    add_test(the_hypervolume_of_many_objectives_is_estimated_closely, 1);
    add_test(impossible_variants_are_refused, 1);
}
