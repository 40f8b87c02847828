/* Sources that keep state between calls, on several threads. Each is held to a twin that keeps
 * none.
 */
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

/* The pause leaves other threads time to spoil the array, and makes the work worth spreading. */
#define FILL_AND_SUM(term)                                                                         \
    "    for (int i = 0; i < n; i++)\n"                                                            \
    "        work[i] = " term ";\n"                                                                \
    "    usleep(20);\n"                                                                            \
    "    double sum = 0;\n"                                                                        \
    "    for (int i = 0; i < n; i++)\n"                                                            \
    "        sum += work[i];\n"

static const char real_source[] =
    "#include <unistd.h>\n"
    "double objective(const double *x, int n)\n{\n"
    "    STORAGE volatile double work[8];\n" FILL_AND_SUM(
        "(x[i] - i) * (x[i] - i)") "    return sum;\n}\n"
                                   "double objective_gradient(const double *x, int n, double "
                                   "*gradient)\n{\n"
                                   "    for (int i = 0; i < n; i++)\n"
                                   "        gradient[i] = 2 * (x[i] - i);\n"
                                   "    return objective(x, n);\n}\n";

static const char permutation_source[] =
    "#include <unistd.h>\n"
    "static double cost(const int *p, int n, int a, int b)\n{\n"
    "    STORAGE volatile double work[8];\n" FILL_AND_SUM(
        "(p[i == a ? b : i == b ? a : i] * 5 + i * i) % 11") "    return sum;\n}\n"
                                                             "double objective(const int *p, int "
                                                             "n) { return cost(p, n, -1, -1); }\n"
                                                             "double swap_delta(const int *p, int "
                                                             "n, int i, int j)\n"
                                                             "{ return cost(p, n, i, j) - "
                                                             "objective(p, n); }\n";

static const struct {
    bool permutes;
    const char *method, *options;
} searches[] = {{false, "pso", "evals=600"},
                {false, "de", "evals=200 runs=8"},
                {false, "pso", "evals=600 schedule=split"},
                {false, "de", "evals=600 population=20 local=lbfgs local_evals=3"},
                {true, "tabu", "evals=64 population=8"},
                {true, "tabu", "evals=8 population=1 runs=8"}};

static const throng_result *search_with(int which, const char *storage, int threads)
{
    const char *source = text("#define STORAGE %s\n%s", storage,
                              searches[which].permutes ? permutation_source : real_source);
    throng_problem *problem = NULL;
    if (searches[which].permutes) {
        assert_ok(throng_problem_create_permutation(own_context(), 7, &problem));
        assert_ok(throng_problem_set_source(kept_problem(problem), "mine.c", source));
    } else {
        problem = source_problem(4, source);
    }
    return solved(solver_with(problem, searches[which].method,
                              text("%s backend=cpu threads=%d", searches[which].options, threads)));
}

static int count_copies(void)
{
    int count = 0;
    FILE *maps = fopen("/proc/self/maps", "re");
    ck_assert_ptr_nonnull(maps);
    for (char line[512]; fgets(line, sizeof line, maps);)
        count += strstr(line, "throng-copy") && strstr(line, " r-xp ");
    fclose(maps);
    return count;
}

START_TEST(a_static_work_array_gives_what_a_local_one_does)
{
    const throng_result *local = search_with(_i, "", 4);
    ck_assert_int_eq(count_copies(), 0);
    const throng_result *shared = search_with(_i, "static", 4);
    ck_assert_int_eq(count_copies(), 3);
    ck_assert_double_eq(shared->best_value, local->best_value);
    ck_assert_int_eq(shared->best_evaluation, local->best_evaluation);
    ck_assert_mem_eq(shared->best_point, local->best_point, 4 * sizeof(double));
}
END_TEST

static const struct {
    const char *declaration;
    bool is_state;
} declarations[] = {
    {"static volatile char kept;", true},
    {"int kept = 1;", true},
    {"static _Thread_local volatile double kept;", false},
    {"static const char *const names[] = {\"a\", \"bc\"};\n#define kept *names[x[0] > 0]", false},
    {"static volatile int throng_own;\n#define kept throng_own", false}};

START_TEST(only_writable_data_of_the_users_is_copied)
{
    throng_problem *problem = source_problem(
        1, text("%s\ndouble objective(const double *x, int n) { return x[0] + kept; }",
                declarations[_i].declaration));
    throng_solver *solver = NULL;
    assert_ok(throng_solver_create(problem, "pso", &solver));
    assert_ok(throng_solver_set(solver, "threads", "2"));
    assert_ok(throng_solver_step(solver));
    ck_assert_int_eq(count_copies(), declarations[_i].is_state);
    throng_solver_free(solver);
    ck_assert_int_eq(count_copies(), 0);
}
END_TEST

START_TEST(copies_hold_no_descriptors)
{
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){64, 64}), 0);
    throng_problem *problem = source_problem(1, text("#define STORAGE static\n%s", real_source));
    assert_ok(throng_solver_step(solver_with(problem, "pso", "threads=200 evals=1")));
    ck_assert_int_eq(count_copies(), 199);
}
END_TEST

START_TEST(the_c_librarys_generator_is_used_by_one_thread)
{
    throng_problem *problem = source_problem(2, "#include <stdlib.h>\n#include <unistd.h>\n"
                                                "double objective(const double *x, int n)\n{\n"
                                                "    srand(7);\n"
                                                "    usleep(20);\n"
                                                "    return x[0] * x[0] + rand();\n}\n");
    throng_solver *solver = solver_with(problem, "pso", "threads=4 evals=600");
    const throng_result *result = solved(solver);
    ck_assert_double_eq(result->best_value, value_at(solver, result->best_point));
    assert_contains(result->note, "state of rand");
}
END_TEST

START_TEST(a_table_from_the_standard_input_is_read_once)
{
    ck_assert_ptr_nonnull(freopen(write_scratch("input", "5"), "r", stdin));
    throng_problem *problem =
        source_problem(1, "#include <stdio.h>\n#include <unistd.h>\n"
                          "double objective(const double *x, int n)\n{\n"
                          "    static double value;\n    usleep(20);\n"
                          "    return value || scanf(\"%lf\", &value) ? value : 0;\n}\n");
    ck_assert_double_eq(solved(solver_with(problem, "pso", "threads=4 evals=600"))->best_value, 5);
}
END_TEST

#define TEMPLATE                                                                                   \
    "template <int> struct box { static volatile double kept; };\n"                                \
    "template <int N> volatile double box<N>::kept;\n#define kept box<0>::kept\n"

static const struct {
    const char *declaration, *build, *file;
    bool has_one_thread;
} linked[] = {
    {"volatile double kept;", "c++ -fPIC -c part.cc", "part.o", false},
    {"static volatile double kept;", "c++ -fPIC -c part.cc && strip -x part.o", "part.o", false},
    {TEMPLATE, "c++ -fPIC -c part.cc && ar rc part.a part.o", "part.a", false},
    {"static volatile double kept;", "c++ -fPIC -shared part.cc -o part.so", "part.so", true},
    {"static volatile float kept;", "c++ -fPIC -shared -s part.cc -o part.so", "part.so", true},
    {"static thread_local volatile double kept;", "c++ -fPIC -shared part.cc -o part.so", "part.so",
     false}};

static void *run(void *solver)
{
    throng_solver_run(solver);
    return NULL;
}

/* The objective is negative if another thread has come between. Two solvers work at once. */
START_TEST(linked_code_never_shares_its_state)
{
    write_scratch("part.cc", text("#include <unistd.h>\n%s\n"
                                  "extern \"C\" double objective(const double *x, int)\n{\n"
                                  "    kept = (float)x[0];\n"
                                  "    usleep(20);\n"
                                  "    return kept == (float)x[0] ? 1 : -1;\n}\n",
                                  linked[_i].declaration));
    shell_output(text("cd '%s' && %s", scratch_path(""), linked[_i].build));
    throng_problem *problem = box_problem(2);
    assert_ok(throng_problem_load_project(problem,
                                          (const char *[]){scratch_path(linked[_i].file), NULL}));
    throng_solver *solvers[2];
    for (int i = 0; i < 2; i++) {
        solvers[i] = solver_with(problem, "de", text("threads=3 evals=600 seed=%d", i));
        assert_ok(throng_solver_step(solvers[i]));
    }
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, run, solvers[1]), 0);
    const throng_result *result = solved(solvers[0]);
    pthread_join(other, NULL);
    ck_assert_double_eq(result->best_value, 1);
    ck_assert_double_eq(solved(solvers[1])->best_value, 1);
    ck_assert_int_eq(result->note && strstr(result->note, "one thread"), linked[_i].has_one_thread);
}
END_TEST

void add_tests(void)
{
    add_test(a_static_work_array_gives_what_a_local_one_does, COUNT_OF(searches));
    add_test(only_writable_data_of_the_users_is_copied, COUNT_OF(declarations));
    add_test(linked_code_never_shares_its_state, COUNT_OF(linked));
    add_test(a_table_from_the_standard_input_is_read_once, 1);
    add_test(copies_hold_no_descriptors, 1);
    add_test(the_c_librarys_generator_is_used_by_one_thread, 1);
}
