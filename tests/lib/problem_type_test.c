/* A third party's kind of problem. */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "relay.h"
#include "solving.h"

static throng_problem *subset_of(const char *numbers)
{
    throng_problem *problem = NULL;
    assert_ok(throng_problem_load(own_context(), write_scratch("my.subset", numbers), &problem));
    return kept_problem(problem);
}

static void load_subsets(void)
{
    assert_ok(throng_context_load_plugin(own_context(), build_path("examples/subset.so")));
}

START_TEST(the_example_finds_what_brute_force_does)
{
    enum { ITEMS = 9 };
    load_subsets();
    unsigned short seed[3] = {1, 2, (unsigned short)_i};
    const double target = 2000 * erand48(seed);
    double weights[ITEMS];
    const char *numbers = text("%.17g", target);
    for (int i = 0; i < ITEMS; i++)
        numbers = text("%s %.17g", numbers, weights[i] = 500 * erand48(seed));
    double least = INFINITY;
    for (int chosen = 0; chosen < 1 << ITEMS; chosen++) {
        double sum = 0;
        for (int i = 0; i < ITEMS; i++)
            sum += chosen >> i & 1 ? weights[i] : 0;
        least = fmin(least, fabs(sum - target));
    }
    const throng_result *result = solved(solver_with(subset_of(numbers), NULL, "flips=4.5"));
    ck_assert_str_eq(result->algorithm, "flip");
    ck_assert_double_eq_tol(result->best_value, least, 1e-9);
}
END_TEST

START_TEST(a_type_spells_its_solutions_and_keeps_what_it_owns)
{
    load_subsets();
    throng_problem *problem = subset_of("10 3 5 7");
    ck_assert_str_eq(throng_problem_kind(problem), "subset");
    double point[3] = {9, 9, 9};
    assert_ok(throng_problem_parse_solution(problem, "3, 1", point));
    char *spelled = throng_problem_spell_solution(problem, point);
    ck_assert_str_eq(spelled, "{1 3}");
    free(spelled);
    ck_assert_double_eq(value_at(solver_with(problem, "de", ""), point), 0);

    problem = subset_of("10 3 5 7");
    const throng_status input = THRONG_ERROR_INPUT;
    assert_status(throng_problem_parse_solution(problem, "4", point), input, "no item '4'");
    assert_status(throng_problem_set_box(problem, 0, 2), input, "a subset takes no");
    assert_status(throng_problem_set_function(problem, bowl_at_ones, 0), input,
                  "a subset takes no");
    throng_solver *solver = NULL;
    assert_status(throng_solver_create(bowl_problem(2), "flip", &solver), input, "only subsets");
}
END_TEST

/* The item at each place, from 1: the inverse of the point, in the same form. */
static void write_order(const throng_problem *problem, const double *point, FILE *out)
{
    (void)problem;
    for (int place = 0; place < 3; place++)
        fprintf(out, "%s%d", place ? "," : "", point[0] == place ? 1 : point[1] == place ? 2 : 3);
}

static throng_status parse_order(const throng_problem *problem, const char *order, double *point)
{
    (void)problem;
    for (size_t place = 0; place < 3; place++)
        point[order[2 * place] - '1'] = (double)place;
    return THRONG_OK;
}

START_TEST(a_printed_solution_reads_back_as_itself)
{
    static const throng_problem_type schedule = {.size = sizeof schedule,
                                                 .name = "schedule",
                                                 .noun = "a schedule",
                                                 .plural = "schedules",
                                                 .space = THRONG_PERMUTATIONS,
                                                 .write_solution = write_order,
                                                 .parse_solution = parse_order};
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create(own_context(), 3, &problem));
    assert_ok(throng_problem_set_type(kept_problem(problem), &schedule, NULL));
    double point[3];
    assert_ok(throng_problem_parse_solution(problem, "2,3,1", point));
    ck_assert(point[0] == 2 && point[1] == 0 && point[2] == 1);

    load_subsets();
    assert_ok(throng_problem_parse_solution(subset_of("10 3 5 7"), "1,1,1", point));
    ck_assert(point[0] == 1 && point[1] == 1 && point[2] == 1);
}
END_TEST

/* As when a later release builds in a type whose name a plugin has taken. */
START_TEST(a_built_in_method_does_not_take_a_namesake_for_its_type)
{
    static const throng_problem_type namesake = {
        .size = sizeof namesake, .name = "points", .noun = "a dice game", .plural = "dice games"};
    throng_problem *problem = bowl_problem(2);
    assert_ok(throng_problem_set_type(problem, &namesake, NULL));
    throng_solver *solver = NULL;
    assert_status(throng_solver_create(problem, "ga", &solver), THRONG_ERROR_INPUT, "dice games");
    ck_assert_double_lt(solved(solver_with(problem, NULL, "evals=5000"))->best_value, 1e-9);
}
END_TEST

static throng_status define(const throng_host *host, const throng_family *family,
                            const char *variant, int dim, throng_problem *problem)
{
    (void)host, (void)family, (void)variant, (void)dim;
    assert_ok(throng_problem_set_box(problem, -5, 5));
    return throng_problem_set_function(problem, bowl_at_ones, 0);
}

static throng_status add_own_clusters(const throng_host *host, throng_context *context)
{
    const throng_family family = {.size = sizeof family,
                                  .name = "clusters",
                                  .help = "help",
                                  .kind = "points",
                                  .default_dim = 2,
                                  .min_dim = 2,
                                  .max_dim = 2,
                                  .define = define};
    return host->add_family(context, &family);
}

START_TEST(naming_a_kind_does_not_give_a_family_anothers_type)
{
    assert_ok(load_as_plugin(add_own_clusters));
    ck_assert_str_eq(throng_problem_kind(named_problem("clusters", 2)), "real");
    throng_problem *problem = NULL;
    assert_ok(throng_problem_create_clustering(own_context(), (double[]){0, 1, 8, 9}, 4, 1, NULL,
                                               &problem));
    ck_assert_str_eq(solved(solver_with(kept_problem(problem), NULL, ""))->algorithm, "ga");
}
END_TEST

void add_tests(void)
{
    add_test(the_example_finds_what_brute_force_does, 3);
    add_test(a_type_spells_its_solutions_and_keeps_what_it_owns, 1);
    add_test(a_printed_solution_reads_back_as_itself, 1);
    add_test(a_built_in_method_does_not_take_a_namesake_for_its_type, 1);
    add_test(naming_a_kind_does_not_give_a_family_anothers_type, 1);
}
