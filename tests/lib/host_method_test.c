/* A method that is ask and tell in host C, and checkpoints of a method that changes. */
#include <math.h>

#include "harness.h"
#include "relay.h"
#include "solving.h"

/* Random search. It logs what it is told, and counts that in its state. */
enum { DIM = 2, POPULATION = 7, MOST_TOLD = 200 };

typedef struct told {
    double coordinates[DIM], point[DIM], constraints[2];
    throng_evaluation evaluation;
    int64_t count;
} told;
static told log_of_tells[MOST_TOLD];
static int tell_count, last_generation = 1000, count_array;

static int ask(throng_host_search *search, double *rows)
{
    for (int i = 0; i < POPULATION * DIM; i++) {
        const double width = search->upper[i % DIM] - search->lower[i % DIM];
        rows[i] = search->lower[i % DIM] + width * search->uniform(search);
    }
    return search->generation > last_generation ? 0 : POPULATION - (int)(search->generation % 3);
}

static void tell(throng_host_search *search, int row, const double *coordinates,
                 const throng_evaluation *evaluation)
{
    ck_assert(row < POPULATION && tell_count < MOST_TOLD);
    told *entry = &log_of_tells[tell_count++];
    entry->evaluation = *evaluation;
    entry->count = ++*(int32_t *)search->state[count_array];
    memcpy(entry->coordinates, coordinates, sizeof entry->coordinates);
    memcpy(entry->point, evaluation->point, sizeof entry->point);
    for (int i = 0; i < evaluation->constraint_count; i++)
        entry->constraints[i] = evaluation->constraints[i];
}

static size_t array_bytes = sizeof(int32_t);

static size_t state_bytes(const throng_shape *shape, int array)
{
    (void)shape, (void)array;
    return array_bytes;
}

static int default_population(int dim)
{
    (void)dim;
    return POPULATION;
}

static const char *state_names[] = {"count", "spare"};
static throng_method sampler = {.size = sizeof sampler,
                                .name = "sampler",
                                .help = "random search",
                                .kind = "real",
                                .default_population = default_population,
                                .state_names = state_names,
                                .state_count = 2,
                                .state_bytes = state_bytes,
                                .ask = ask,
                                .tell = tell};

static throng_status add_sampler(const throng_host *host, throng_context *context)
{
    return host->add_method(context, &sampler);
}

static double in_a_disc(const double *x, int dim, double *constraints, void *user)
{
    (void)user;
    constraints[0] = x[0] * x[0] + x[1] * x[1] - 9;
    return bowl_at_ones(x, dim);
}

START_TEST(it_is_told_each_points_value_and_constraints)
{
    assert_ok(load_as_plugin(add_sampler));
    throng_problem *problem = box_problem(DIM);
    assert_ok(throng_problem_set_variable(problem, 1, NULL, THRONG_INTEGER));
    assert_ok(throng_problem_set_constraints(problem, 1, 0));
    assert_ok(_i == 0 ? throng_problem_set_constrained_callback(problem, in_a_disc, NULL, 0)
                      : throng_problem_set_source(
                            problem, "disc.c",
                            "double objective(const double *x, int n, double *c)\n"
                            "{ c[0] = x[0] * x[0] + x[1] * x[1] - 9;\n"
                            "  return (x[0] - 1) * (x[0] - 1) + (x[1] - 1) * (x[1] - 1); }"));
    assert_ok(throng_problem_add_constraint(problem, "x1 <= 2"));
    const throng_result *result = solved(solver_with(problem, "sampler", "evals=100"));
    ck_assert_int_eq(result->evaluations, 100);
    ck_assert_int_eq(tell_count, 100);

    double best = INFINITY;
    for (const told *entry = log_of_tells; entry < log_of_tells + tell_count; entry++) {
        double disc = 0;
        const double value = in_a_disc(entry->point, DIM, &disc, NULL);
        const double violation = fmax(disc, 0) + fmax(entry->point[0] - 2, 0);
        ck_assert_double_eq(entry->point[1], round(entry->coordinates[1]));
        ck_assert_int_eq(entry->evaluation.constraint_count, 2);
        ck_assert_double_eq_tol(entry->evaluation.value, value, 1e-12);
        ck_assert_double_eq_tol(entry->constraints[0], disc, 1e-12);
        ck_assert_double_eq_tol(entry->constraints[1], entry->point[0] - 2, 1e-12);
        ck_assert_double_eq_tol(entry->evaluation.violation, violation, 1e-9);
        ck_assert_int_eq(entry->evaluation.cost == entry->evaluation.value, violation == 0);
        best = violation == 0 ? fmin(best, entry->evaluation.value) : best;
    }
    ck_assert_double_eq(result->best_value, best);
}
END_TEST

START_TEST(a_start_takes_the_place_of_its_first_row)
{
    assert_ok(load_as_plugin(add_sampler));
    throng_solver *solver = solver_with(bowl_problem(DIM), "sampler", "evals=10");
    assert_ok(throng_solver_set_start(solver, (double[]){1, 1}));
    ck_assert_double_eq(solved(solver)->best_value, 0);
    ck_assert_double_eq(log_of_tells[0].coordinates[1], 1);
}
END_TEST

START_TEST(asking_for_nothing_finishes_the_run)
{
    assert_ok(load_as_plugin(add_sampler));
    last_generation = 2;
    const throng_result *result = solved(solver_with(bowl_problem(DIM), "sampler", ""));
    ck_assert_str_eq(throng_stop_name(result->stop), "finished");
    ck_assert_int_eq(result->evaluations, 7 + 6 + 5);
}
END_TEST

START_TEST(each_run_goes_as_it_would_alone)
{
    assert_ok(load_as_plugin(add_sampler));
    throng_problem *problem = bowl_problem(DIM);
    throng_solver *three = solver_with(problem, "sampler", "evals=30 runs=3 threads=1");
    solved(three);
    const double alone =
        solved(solver_with(problem, "sampler", "evals=30 first_run=2"))->best_value;
    ck_assert_double_eq(throng_solver_run_result(three, 2)->best_value, alone);
    ck_assert_double_ne(throng_solver_run_result(three, 1)->best_value, alone);
}
END_TEST

START_TEST(what_it_cannot_do_is_refused)
{
    static const char *const cases[][2] = {{"precision=f32", "works in f64"},
                                           {"local=pattern", "takes no local step"},
                                           {"schedule=resident", "needs the cpu"}};
    assert_ok(load_as_plugin(add_sampler));
    assert_status(throng_solver_run(solver_with(bowl_problem(DIM), "sampler", cases[_i][0])),
                  THRONG_ERROR_INPUT, cases[_i][1]);
}
END_TEST

/* ---- Checkpoints ---- */

static throng_status search_to(const char *evals)
{
    throng_context *context = NULL;
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    assert_ok(throng_context_create(&context));
    assert_ok(load_into(context, add_sampler));
    assert_ok(throng_problem_create_named(context, "sphere", DIM, &problem));
    assert_ok(throng_solver_create(problem, "sampler", &solver));
    assert_ok(throng_solver_set(solver, "evals", evals));
    assert_ok(throng_solver_set_checkpoint(solver, scratch_path("checkpoint"), 0));
    const throng_status status = throng_solver_run(solver);
    throng_solver_free(solver);
    throng_problem_free(problem);
    throng_context_free(context);
    return status;
}

static bool add_a_thousand(const throng_shape *shape, int array, int saved_version,
                           const void *saved, size_t saved_size, void *bytes)
{
    (void)shape, (void)array;
    *(int32_t *)bytes = *(const int32_t *)saved + 1000;
    return saved_version == 0 && saved_size == sizeof(int32_t);
}

enum { UNCHANGED, REORDERED, MIGRATED, NEW_DEFAULT, CHANGE_COUNT };

START_TEST(it_resumes_after_a_change_of_its_state)
{
    assert_ok(load_as_plugin(add_sampler));
    solved(solver_with(named_problem("sphere", DIM), "sampler", "evals=80"));
    const told unbroken = log_of_tells[79];
    tell_count = 0;
    static throng_option option = {"spare", THRONG_OPTION_REAL, "0.1", 0, 1, NULL, "unused"};
    sampler.options = &option;
    sampler.option_count = 1;
    assert_ok(search_to("40"));
    option.default_value = _i == NEW_DEFAULT ? "0.2" : "0.1";
    if (_i == REORDERED) {
        state_names[0] = "new";
        state_names[count_array = 1] = "count";
    } else if (_i == MIGRATED) {
        array_bytes = 200;
        sampler.state_version = 1;
        sampler.migrate_state = add_a_thousand;
    }
    assert_ok(search_to("80"));
    const told *last = &log_of_tells[tell_count - 1];
    ck_assert_int_eq(last->count, _i == MIGRATED ? 1080 : 80);
    ck_assert_mem_eq(last->point, unbroken.point, sizeof last->point);
}
END_TEST

START_TEST(a_state_that_cannot_be_taken_up_is_named)
{
    sampler.state_version = 1;
    assert_ok(search_to("40"));
    if (_i == 0)
        array_bytes = 200;
    else
        sampler.state_version = 0;
    assert_status(search_to("80"), THRONG_ERROR_INPUT,
                  _i == 0 ? "count differs" : "a newer version of sampler");
}
END_TEST

void add_tests(void)
{
    add_test(it_is_told_each_points_value_and_constraints, 2);
    add_test(a_start_takes_the_place_of_its_first_row, 1);
    add_test(asking_for_nothing_finishes_the_run, 1);
    add_test(each_run_goes_as_it_would_alone, 1);
    add_test(what_it_cannot_do_is_refused, 3);
    add_test(it_resumes_after_a_change_of_its_state, CHANGE_COUNT);
    add_test(a_state_that_cannot_be_taken_up_is_named, 2);
}
