/* The stages of a method, against brute force. */
#include <math.h>
#include <stdlib.h>

#include "../fixtures/stages_kernel.h"
#include "harness.h"
#include "relay.h"
#include "solving.h"

static throng_stage defect; /* added to the ranking's description */

static void describe_stage(const throng_shape *shape, int index, throng_stage *stage)
{
    const int count = shape->population;
    const throng_stage stages[] = {
        {.kind = THRONG_STAGE_WORK, .count = count, .once = true},
        {.kind = THRONG_STAGE_SCAN, .count = count, .input = WORDS, .output = SUMS, .once = true},
        {.kind = THRONG_STAGE_RANK,
         .count = count + defect.count,
         .input = COSTS + defect.input,
         .output = RANKING,
         .keep = count / 2 + defect.keep},
        {.kind = THRONG_STAGE_WORK, .count = 1},
        {.kind = THRONG_STAGE_CENSUS, .input = CANDIDATES}};
    *stage = stages[index];
}

static size_t state_bytes(const throng_shape *shape, int array)
{
    return (size_t)shape->population * (array == RANKING ? sizeof(throng_ranked) : sizeof(double));
}

static int default_population(int dim)
{
    return 5 * dim;
}

static throng_status add_method(const throng_host *host, throng_context *context)
{
    static const char *const names[] = {"costs", "ranking", "words", "sums", "candidates"};
    const throng_method method = {
        .size = sizeof method,
        .name = "staged",
        .help = "",
        .kind = "real",
        .kernel = {"stages_kernel.h", read_whole("tests/fixtures/stages_kernel.h")},
        .default_population = default_population,
        .state_names = names,
        .state_count = COUNT_OF(names),
        .state_bytes = state_bytes,
        .stage_count = 5,
        .describe_stage = describe_stage,
        .gathers = true};
    return host->add_method(context, &method);
}

static throng_solver *staged_solver(const char *options)
{
    assert_ok(load_as_plugin(add_method));
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_set_box(problem, 0, 1e10));
    return solver_with(problem, "staged", text("backend=%s %s", test_backend(), options));
}

static int rank_of(const double *values, int count, int item)
{
    const double own = isnan(values[item]) ? INFINITY : values[item];
    int rank = 0;
    for (int i = 0; i < count; i++) {
        const double other = isnan(values[i]) ? INFINITY : values[i];
        rank += other < own || (other == own && i < item);
    }
    return rank;
}

/* On a GPU the last two go to Thrust. */
static const int populations[] = {4, 77, 2048, 2049, 20011};

START_TEST(stages_rank_scan_and_count)
{
    enum { RUNS = 2 };
    static const double choices[] = {NAN, 0.0, -0.0, 1, -1e300, 5e-324, 7, -3};
    const int population = populations[_i];
    const bool textured = _i % 2 && strcmp(test_backend(), "cuda") == 0;
    throng_solver *solver = staged_solver(
        text("population=%d runs=2 memory=%s", population, textured ? "texture" : "auto"));
    double *values = calloc(RUNS * (size_t)population, sizeof *values);
    ck_assert_ptr_nonnull(values);
    for (int64_t i = 0; i < RUNS * population; i++)
        values[i] = i % 3 ? choices[i * i / 7 % COUNT_OF(choices)] : sin((double)i);

    const double *points = NULL;
    int64_t count = 0;
    assert_ok(throng_solver_ask(solver, &points, &count));
    assert_ok(throng_solver_tell(solver, values));
    assert_ok(throng_solver_ask(solver, &points, &count));
    ck_assert_int_eq(count, RUNS * (population - 1));
    int wrong = 0;
    for (int run = 0; run < RUNS; run++, points += 2 * (population - 1))
        for (int c = 0; c < population / 2; c += 1 + c / 500)
            wrong += rank_of(values + run * population, population, (int)points[2 * c]) != c ||
                     points[2 * c + 1] != (c + 1.0) * (c + 2) / 2;
    ck_assert_int_eq(wrong, 0);

    assert_ok(throng_solver_tell(solver, values));
    assert_ok(throng_solver_ask(solver, &points, &count));
    assert_ok(throng_solver_tell(solver, values));
    ck_assert_int_eq(throng_solver_result(solver)->stop, THRONG_STOP_FINISHED);
    ck_assert_int_eq(throng_solver_result(solver)->evaluations, RUNS * (3 * population - 3));
    free(values);
}
END_TEST

START_TEST(a_stage_that_would_leave_its_arrays_is_refused)
{
    static const throng_stage defects[] = {{.count = 1}, {.input = 9}, {.input = 1}, {.keep = 99}};
    defect = defects[_i];
    assert_status(throng_solver_check(staged_solver("")), THRONG_ERROR_INPUT, "stage 2 of staged");
}
END_TEST

void add_tests(void)
{
    add_backend_test(stages_rank_scan_and_count, COUNT_OF(populations));
    add_test(a_stage_that_would_leave_its_arrays_is_refused, 4);
}
