/* QAPLIB instance files, through throng_problem_load. */
#include <unistd.h>

#include "foreign_locale.h"
#include "harness.h"

static throng_status load(const char *path, throng_problem **problem)
{
    throng_context *context = NULL;
    assert_ok(throng_context_create(&context));
    const throng_status status = throng_problem_load(context, path, problem);
    throng_context_free(context);
    return status;
}

static double cost_in(const char *name, const char *content, const double *places)
{
    throng_problem *problem = NULL;
    throng_solver *solver = NULL;
    double cost = 0;
    assert_ok(load(write_scratch(name, content), &problem));
    ck_assert_str_eq(throng_problem_kind(problem), "assignment");
    assert_ok(throng_solver_create(problem, NULL, &solver));
    assert_ok(throng_solver_evaluate(solver, places, 1, &cost));
    throng_solver_free(solver);
    throng_problem_free(problem);
    return cost;
}

static const char *const spellings[] = {
    "2\n\n1 2\n3 4\n\n5 6\n7 9\n",
    "2 1 2 3 4 5 6 7 9",
    "\n  2\r\n\r\n1\t2 3\r\n4 5 6 7\r\n9\r\n\r\n",
    "2\r1 2\r3 4\r5 6\r7 9\r",
    "\357\273\2772\n1 2\n3 4\n5 6\n7 9\n",
    "\357\273\277 2\n1 2\n3 4\n5 6\n7 9\n",
    "2 61\n1 2\n3 4\n5 6\n7 9\n",
    "2\n1.0 +2\n03 0.4e1\n5 6\n7 9\n",
};

START_TEST(every_spelling_gives_the_same_instance)
{
    ck_assert_double_eq(cost_in("a.dat", spellings[_i], (double[]){0, 1}), 5 + 12 + 21 + 36);
    ck_assert_double_eq(cost_in("a.qap", spellings[_i], (double[]){1, 0}), 9 + 14 + 18 + 20);
}
END_TEST

START_TEST(the_flows_come_first)
{
    /* The one flow goes from item 0 to item 1, here from place 1 to place 2. */
    const char *content = "3\n0 1 0\n0 0 0\n0 0 0\n1 2 3\n4 5 6\n7 8 9\n";
    ck_assert_double_eq(cost_in("a.dat", content, (double[]){1, 2, 0}), 6);
}
END_TEST

START_TEST(the_locale_changes_nothing)
{
    enter_foreign_locale();
    ck_assert_double_eq(cost_in("a.dat", "1\n-1.5\n2.5\n", (double[]){0}), -3.75);
}
END_TEST

static const char *const faulty[][2] = {
    {"", "line 1: the file is empty"},
    {"\n\nNAME: a280\n", "line 3: 'NAME:' is not a number of items"},
    {"0\n", "'0' is not a number of items"},
    {"2.5\n", "'2.5' is not a number of items"},
    {"4097\n1 2\n", "limit of 4,096"},
    {"1e30\n1 2\n", "limit of 4,096"},
    {"2\n10 20\n30 40\n50 60\n70\n\n", "line 5: the file ends after 7 of the 8"},
    {"2 61\n10 20\n30 40\n50 60\n70\n", "line 5: the file ends after 7 of the 8"},
    {"2\r\n1 2 0\r\n3 4 0\r\n5 6 0\r\n7 9 0\r\n", "line 4: more numbers than the 8"},
    {"2\r1 2\r3 x\r5 6\r7 9\r", "line 3: 'x' is not a number"},
    {"2\n1 2\n3 4,5\n5 6\n7 9\n", "line 3: '4,5' is not a number"},
    {"2\n1 2\n3 4\n5 nan\n7 9\n", "line 4: 'nan' is not a finite number"},
};

START_TEST(a_fault_is_named_with_its_line)
{
    throng_problem *problem = NULL;
    assert_status(load(write_scratch("a.dat", faulty[_i][0]), &problem), THRONG_ERROR_INPUT,
                  faulty[_i][1]);
}
END_TEST

START_TEST(files_that_are_not_instances_are_refused)
{
    throng_problem *problem = NULL;
    assert_status(load(scratch_path("absent.dat"), &problem), THRONG_ERROR_INPUT, "cannot read");
    const char *path = write_scratch("a.dat", "4096\n1 2\n3");
    assert_status(load(path, &problem), THRONG_ERROR_INPUT, "line 3: the file ends after 3 of");
    ck_assert_int_eq(truncate(path, 5000), 0);
    assert_status(load(path, &problem), THRONG_ERROR_INPUT, "...' is not a number");
}
END_TEST

void add_tests(void)
{
    add_test(every_spelling_gives_the_same_instance, COUNT_OF(spellings));
    add_test(the_flows_come_first, 1);
    add_test(the_locale_changes_nothing, 1);
    add_test(a_fault_is_named_with_its_line, COUNT_OF(faulty));
    add_test(files_that_are_not_instances_are_refused, 1);
}
