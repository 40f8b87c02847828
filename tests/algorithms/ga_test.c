/* The genetic algorithm keeps the promises of every method, and searches. */
#include <math.h>

#include "harness.h"
#include "point_sets.h"
#include "solving.h"

enum { COUNT = 900 };

static cloud points(void)
{
    return blobs(COUNT, 2, 16, 5, 1);
}

static throng_solver *ga_on(throng_problem *problem, const char *options)
{
    return solver_with(problem, "ga", text("backend=%s %s", test_backend(), options));
}

typedef struct calls {
    int count, least, most;
    double best;
} calls;

/* Best where the first two points share a cluster, the third is apart, and there are seven. */
static double wishes(const int *labels, int count, int clusters, void *user)
{
    calls *seen = user;
    int highest = 0;
    for (int i = 0; i < count; i++)
        highest = labels[i] > highest ? labels[i] : highest;
    const double value = highest != clusters ? NAN
                                             : (labels[0] != labels[2]) - fabs(clusters - 7.0) +
                                                   (labels[0] == labels[1]);
    seen->least = seen->count++ == 0 || clusters < seen->least ? clusters : seen->least;
    seen->most = clusters > seen->most ? clusters : seen->most;
    seen->best = seen->count == 1 ? value : fmax(seen->best, value);
    return value;
}

static throng_problem *wishing(cloud set, const char *options, calls *seen)
{
    throng_problem *problem = clustering_of(set, options);
    assert_ok(throng_problem_set_labelling_callback(problem, wishes, seen, 0));
    return problem;
}

static const int budgets[] = {1, 5, 1003};

START_TEST(the_budget_is_exact_and_the_best_is_kept)
{
    calls seen = {0};
    throng_problem *problem = wishing(points(), "min_clusters=3 max_clusters=9", &seen);
    const throng_result *result = solved(ga_on(problem, text("evals=%d", budgets[_i])));
    ck_assert_int_eq(seen.count, budgets[_i]);
    ck_assert_int_eq(result->evaluations, budgets[_i]);
    ck_assert_int_eq(result->invalid_evaluations, 0);
    ck_assert_double_eq(result->best_value, seen.best);
    ck_assert(seen.least >= 3 && seen.most <= 9);
}
END_TEST

START_TEST(a_callback_gets_its_wishes)
{
    calls seen = {0};
    throng_problem *problem = wishing(points(), "", &seen);
    const throng_result *result = solved(ga_on(problem, ""));
    const labelling found = labelled_by(problem, COUNT, result->best_point);
    ck_assert_int_eq(result->stop, THRONG_STOP_STAGNATION);
    ck_assert_int_eq(found.clusters, 7);
    ck_assert(found.labels[0] == found.labels[1] && found.labels[0] != found.labels[2]);
}
END_TEST

START_TEST(a_callback_may_split_what_the_default_would_not)
{
    calls seen = {0};
    throng_problem *problem = wishing(blobs(COUNT, 2, 1, 0, 5), "", &seen);
    ck_assert_int_eq(labelled_by(problem, COUNT, solved(ga_on(problem, ""))->best_point).clusters,
                     7);
}
END_TEST

static void assert_same_run(const throng_result *a, const throng_result *b, int dim)
{
    ck_assert_double_eq(a->best_value, b->best_value);
    ck_assert_int_eq(a->evaluations, b->evaluations);
    ck_assert_int_eq(a->best_evaluation, b->best_evaluation);
    ck_assert_mem_eq(a->best_point, b->best_point, (size_t)dim * sizeof(double));
}

START_TEST(a_run_repeats_alone_and_on_any_schedule)
{
    throng_problem *problem = clustering_of(points(), "fitness=dunn min_clusters=4");
    throng_solver *batch = ga_on(problem, "runs=3 seed=2 threads=7");
    solved(batch);
    const bool gpu = strcmp(test_backend(), "cuda") == 0;
    const char *const ways[] = {"backend=cpu threads=1", "schedule=split",
                                gpu ? "schedule=streaming" : "simd=portable"};
    for (int i = 0; i < COUNT_OF(ways); i++)
        assert_same_run(throng_solver_run_result(batch, 2),
                        solved(ga_on(problem, text("first_run=2 seed=2 %s", ways[i]))),
                        throng_problem_dim(problem));
}
END_TEST

START_TEST(it_improves_on_its_first_generation)
{
    throng_problem *problem = clustering_of(
        blobs(400, 2, 16, 5.5, 1), _i ? "fitness=dbcv clusters=6" : "fitness=dunn clusters=6");
    const double first = solved(ga_on(problem, "population=30 evals=30"))->best_value;
    ck_assert_double_gt(solved(ga_on(problem, "population=30 evals=900"))->best_value, first);
}
END_TEST

START_TEST(a_start_is_kept_and_a_small_population_refused)
{
    throng_problem *problem = clustering_of(points(), _i ? "" : "fitness=density");
    const throng_result *best = solved(ga_on(problem, ""));
    throng_solver *again = ga_on(problem, "evals=1");
    assert_ok(throng_solver_set_start(again, best->best_point));
    ck_assert_double_eq(solved(again)->best_value, best->best_value);
    assert_status(throng_solver_run(ga_on(problem, "population=1")), THRONG_ERROR_INPUT,
                  _i ? "at least 2" : "at least 3");
    ck_assert_int_eq(solved(ga_on(problem, "population=4 evals=999"))->invalid_evaluations, 0);
}
END_TEST

/* ---- Centres and Gaussians ---- */

static const char *const bred[] = {"fitness=sse clusters=11", "fitness=mixture clusters=5",
                                   "clusters=11"};

START_TEST(limits_and_a_stop_reach_a_bred_search)
{
    throng_problem *problem = clustering_of(points(), bred[_i]);
    const throng_result *whole = solved(ga_on(problem, "population=11"));
    ck_assert_int_eq(whole->stop, THRONG_STOP_FINISHED);
    const throng_result *brief = solved(ga_on(problem, "population=11 evals=13"));
    ck_assert_int_eq(brief->stop, THRONG_STOP_EVALUATIONS);
    ck_assert_int_eq(brief->evaluations, 13);
    ck_assert_double_lt(brief->best_value, whole->best_value);

    throng_solver *stopped = ga_on(problem, "population=11");
    throng_solver_request_stop(stopped);
    const throng_result *early[] = {solved(stopped),
                                    solved(ga_on(problem, "population=11 time=1e-9"))};
    for (int i = 0; i < 2; i++) {
        ck_assert_int_eq(early[i]->stop, i ? THRONG_STOP_TIME : THRONG_STOP_REQUESTED);
        ck_assert_double_le(early[i]->best_value, brief->best_value);
        ck_assert_int_eq(labelled_by(problem, COUNT, early[i]->best_point).clusters,
                         _i == 1 ? 5 : 11);
    }
}
END_TEST

START_TEST(a_bred_run_repeats_alone_and_from_a_checkpoint)
{
    throng_problem *problem = clustering_of(points(), bred[_i]);
    const int dim = throng_problem_dim(problem);
    throng_solver *batch = ga_on(problem, "runs=2 seed=2 threads=3 evals=56");
    solved(batch);
    throng_solver *begun = ga_on(problem, "first_run=1 seed=2 evals=20");
    assert_ok(throng_solver_set_checkpoint(begun, scratch_path("saved"), 100));
    solved(begun);
    throng_solver *resumed = ga_on(problem, "first_run=1 seed=2 evals=56");
    assert_ok(throng_solver_set_checkpoint(resumed, scratch_path("saved"), 100));
    assert_same_run(throng_solver_run_result(batch, 1), solved(resumed), dim);
}
END_TEST

START_TEST(a_stopped_search_without_a_limit_resumes_to_the_same_end)
{
    throng_problem *problem = clustering_of(points(), bred[0]);
    throng_solver *solvers[] = {ga_on(problem, ""), ga_on(problem, "")};
    for (int i = 0; i < 2; i++) {
        assert_ok(throng_solver_set_checkpoint(solvers[i], scratch_path("saved"), 100));
        assert_ok(throng_solver_step(solvers[i]));
        if (i == 0)
            throng_solver_request_stop(solvers[i]);
        solved(solvers[i]);
    }
    assert_same_run(throng_solver_result(solvers[1]), solved(ga_on(problem, "")),
                    throng_problem_dim(problem));
}
END_TEST

START_TEST(a_limit_lets_a_bred_search_go_on)
{
    throng_problem *problem = clustering_of(blobs(300, 2, 1, 0, 3), "fitness=sse clusters=40");
    const throng_result *usual = solved(ga_on(problem, "population=2"));
    const throng_result *longer = solved(ga_on(problem, "population=2 evals=1e6"));
    ck_assert_int_eq(longer->stop, THRONG_STOP_FINISHED);
    ck_assert_int_ge(longer->evaluations, usual->evaluations + 2 * 30);
    ck_assert_double_ge(longer->best_value, usual->best_value);
}
END_TEST

START_TEST(a_bred_search_compiles_for_the_gpu)
{
    throng_problem *problem = clustering_of(points(), bred[0]);
    assert_ok(throng_solver_check(solver_with(problem, "ga", "backend=cuda")));
}
END_TEST

void add_tests(void)
{
    add_backend_test(limits_and_a_stop_reach_a_bred_search, COUNT_OF(bred));
    add_backend_test(a_bred_run_repeats_alone_and_from_a_checkpoint, COUNT_OF(bred));
    add_test(a_stopped_search_without_a_limit_resumes_to_the_same_end, 1);
    add_test(a_limit_lets_a_bred_search_go_on, 1);
    add_cuda_build_test(a_bred_search_compiles_for_the_gpu, 1);
    add_backend_test(the_budget_is_exact_and_the_best_is_kept, COUNT_OF(budgets));
    add_backend_test(a_callback_gets_its_wishes, 1);
    add_test(a_callback_may_split_what_the_default_would_not, 1);
    add_backend_test(a_run_repeats_alone_and_on_any_schedule, 1);
    add_test(it_improves_on_its_first_generation, 2);
    add_backend_test(a_start_is_kept_and_a_small_population_refused, 2);
}
