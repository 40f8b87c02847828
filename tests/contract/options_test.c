/* No option of a method is ignored: on each kind of problem, it changes the search or is refused.
 */
#include <math.h>
#include <stdlib.h>

#include "harness.h"
#include "solving.h"

enum { ITEMS = 60 };
enum { REAL, PERMUTATION, ASSIGNMENT, TOUR, DEADLINES, POINTS, PEAKS, ATOMS, KINDS };

static const double *random_numbers(int count, unsigned short seed)
{
    double *numbers = lasting((size_t)count, sizeof *numbers);
    unsigned short state[3] = {seed, 2, 3};
    for (int i = 0; i < count; i++)
        numbers[i] = floor(1 + 1000 * erand48(state));
    return numbers;
}

static double rugged_cost(const int *p, int n, void *weights)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += ((const double *)weights)[(p[i] * n + p[(i + 1) % n] + i * i) % (n * n)];
    return sum;
}

static throng_problem *problem_of(int kind)
{
    throng_context *context = own_context();
    const double *numbers = random_numbers(ITEMS * ITEMS, 1);
    throng_problem *problem = NULL;
    if (kind == REAL || kind == ATOMS)
        return kind == REAL ? named_problem("bbob:f15:i1", 8) : named_problem("lj:20", 0);
    if (kind == PERMUTATION) {
        assert_ok(throng_problem_create_permutation(context, 12, &problem));
        assert_ok(throng_problem_set_permutation_callback(problem, rugged_cost, NULL,
                                                          (void *)numbers, 0));
    } else if (kind == ASSIGNMENT) {
        assert_ok(throng_problem_create_assignment(context, 20, numbers, random_numbers(400, 2),
                                                   &problem));
    } else if (kind == POINTS || kind == PEAKS) {
        const char *options = kind == POINTS ? "clusters=40" : "clusters=40 fitness=density";
        assert_ok(throng_problem_create_clustering(context, numbers, 400, 2, options, &problem));
        ck_assert_str_eq(throng_problem_get(problem, "fitness"),
                         kind == POINTS ? "mixture" : "density");
    } else {
        assert_ok(throng_problem_create_tour(context, kind == TOUR ? 400 : ITEMS, numbers, 2,
                                             "euclidean", &problem));
    }
    if (kind == DEADLINES) {
        double *halves = lasting(ITEMS, sizeof *halves);
        for (int i = 0; i < ITEMS; i++)
            halves[i] = i ? 0.5 : 1;
        assert_ok(throng_problem_create_deadlines(kept_problem(problem), halves,
                                                  random_numbers(ITEMS, 2),
                                                  random_numbers(ITEMS, 3), NULL, 32, &problem));
    }
    return kept_problem(problem);
}

/* The course of a search as text, or NULL if it is refused. */
static const char *course_of(throng_problem *problem, const char *method, const char *evals,
                             const char *option, const char *value)
{
    throng_solver *solver = NULL;
    const char *course = NULL;
    if (throng_solver_create(problem, method, &solver) == THRONG_OK &&
        throng_solver_set(solver, "evals", evals) == THRONG_OK &&
        throng_solver_set(solver, "trace", "on") == THRONG_OK &&
        throng_solver_set(solver, "backend", "cpu") == THRONG_OK &&
        (!option || throng_solver_set(solver, option, value) == THRONG_OK) &&
        throng_solver_run(solver) == THRONG_OK) {
        const throng_result *result = throng_solver_result(solver);
        course = text("%ld %ld", (long)result->generations, (long)result->restarts);
        for (int i = 0; i < result->trace_length; i++)
            course = text("%s %ld:%a", course, (long)result->trace_evaluations[i],
                          result->trace_values[i]);
    }
    throng_solver_free(solver);
    return course;
}

static bool is_heeded(throng_problem *problem, const char *method, const char *evals,
                      const throng_option *option)
{
    const char *usual = course_of(problem, method, evals, NULL, NULL);
    char *values = (char *)text("%s", option->choices ? option->choices : "1|0.05|2|12|0");
    for (const char *value; usual && (value = strsep(&values, "|"));) {
        const double number = strtod(value, NULL);
        const bool is_whole = number == floor(number) || option->type != THRONG_OPTION_INTEGER;
        if (!option->choices && (number < option->minimum || number > option->maximum || !is_whole))
            continue;
        const char *course = course_of(problem, method, evals, option->name, value);
        if (!course || strcmp(course, usual) != 0)
            return true;
    }
    return !usual;
}

START_TEST(every_option_changes_the_search_or_is_refused)
{
    /* Other methods take these for plain permutations or real variables. */
    static const char *const own_kinds[KINDS] = {
        [TOUR] = "tour", [DEADLINES] = "deadlines", [ATOMS] = "gradient"};
    throng_problem *problem = problem_of(_i);
    const char *ignored = "";
    const throng_entry *method = NULL;
    for (int m = 0; (method = throng_context_entry(own_context(), THRONG_ALGORITHMS, m)); m++) {
        const bool applies = !own_kinds[_i] || strcmp(method->kind, own_kinds[_i]) == 0;
        for (int i = 0; applies && i < method->option_count; i++) {
            const throng_option *option = &method->options[i];
            if (!(_i == POINTS && is_heeded(problem, method->name, "60", option)) &&
                !is_heeded(problem, method->name, "3e3", option) &&
                !is_heeded(problem, method->name, "3e4", option) &&
                !is_heeded(problem, method->name, "3e5", option))
                ignored = text("%s %s:%s", ignored, method->name, option->name);
        }
    }
    ck_assert_msg(!*ignored, "ignored on %s:%s", throng_problem_kind(problem), ignored);
}
END_TEST

void add_tests(void)
{
    add_long_test(add_test, every_option_changes_the_search_or_is_refused, KINDS);
}
