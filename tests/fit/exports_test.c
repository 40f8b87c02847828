/* Tables as instruments and spreadsheets write them. Each has y = 1 + 2 x, where x is 0, 1 and 3.
 */
#include <stdio.h>

#include <throng/support/table.h>

#include "fitting.h"

static throng_fit *fit_of(const char *equations, const char *parameters, const char *table)
{
    throng_fit *fit = new_fit(equations, parameters, "");
    assert_ok(throng_fit_load_table(fit, write_scratch("a.csv", table)));
    return fit;
}

static void assert_is_the_line(throng_fit *fit, double slope)
{
    fitted(fit);
    const throng_fit_group *result = throng_fit_group_result(fit, 0);
    ck_assert_int_eq(result->measurements, 3);
    ck_assert_double_eq_tol(result->parameters[0], 1, 1e-6);
    ck_assert_double_eq_tol(result->parameters[1], slope, 1e-6 * slope);
}

static const char *const exports[] = {
    "s,x,y\nA,0,1\nB,1,3\nC,3,7\nTotal,4,11\n",
    "s,x,y\nA,0,1\nB,1,3\nC,3,7\n\nMean:,1.33,3.67\nSD,1.53,3.06\nn,3,3\n",
    "s,x,y\nA,0,1\nB,1,3\nsubtotal,1,4\nC,3,7\nTOTAL,4,11\n",
    "s,x,y\nA,0,1\nTotal,1,3\nMax,3,7\n", /* a firm and a person */
    "y,x,s\n1,0,A\n3,1,B\n7,3,C\n11,4,Sum\n",
    "s,x,y\nA,0,1\n#X,2,99\nB,1,3\nC,3,7\n",
    "s,x,y\n#1,0,1\n#2,1,3\n#3,3,7\n",
    "# made by a script\n# x y\n0 1\n1 3\n3 7\n",
    "#x\ty\n0\t1\n1\t3\n3\t7\n",
    "#,x,y\n1,0,1\n2,1,3\n3,3,7\n",
    "Date,2024-01-02\nRuns,4\nx,y\n(s),(V)\n0,1\n1,3\n3,7\n[EOF]\n"};

START_TEST(what_surrounds_the_data_is_left_out)
{
    assert_is_the_line(fit_of("y = a + b*x", "a=-9:9 b=-9:9", exports[_i]), 2);
}
END_TEST

static const char *const doubts[][2] = {
    {"s,x,y\nA,0,1\nB,1,3\nTotal,3,7\n", "row 4: its label could be of data"},
    {"s,x,y\nA,0,1\n#7,1,3\nC,3,7\n", "row 3: '#7' could be a label or a comment"},
    {"x,y\n01/02/2024,1\n02/02/2024,3\n", "'01/02/2024' could have the day or the month first"},
    {"x,y\n2024-02-28,1\n2024-02-30,3\n", "row 3, column 1 (x): '2024-02-30' is not a date"},
    {"x,y\n23:50,1\n00:10,3\n", "could be on the next day"}};

START_TEST(a_doubt_is_named)
{
    throng_fit *fit = new_fit("y = a + b*x", "a=-9:9 b=-9:9", "");
    const throng_status loaded = throng_fit_load_table(fit, write_scratch("a.csv", doubts[_i][0]));
    assert_status(loaded ? loaded : throng_fit_run(fit), THRONG_ERROR_INPUT, doubts[_i][1]);
}
END_TEST

/* Across a leap day. */
static const char *const dates[][3] = {
    {"2024-02-28", "2024-02-29", "2024-03-02"},
    {"28.02.2024", "29.2.2024", "02.03.2024"},
    {"28/02/2024", "29/02/2024", "02/03/2024"},
    {"2/28/24", "2/29/24", "3/2/24"},
    {"28 Feb 2024", "29 February 2024", "2 Mar 2024"},
    {"28-Feb-2024", "29-FEB-2024", "2-Mar-2024"},
    {"\"February 28, 2024\"", "\"Feb 29, 2024\"", "\"March 2, 2024\""},
    {"2024-02-28T00:00:00Z", "2024-02-29T01:00:00.000+01:00", "2024-03-01 19:00-0500"},
    {"2/28/2024 12:00 AM", "2/29/2024 12:00:00 am", "3/1/2024 24:00"}};

START_TEST(dates_are_days_since_the_first)
{
    const char *const *own = dates[_i];
    throng_fit *fit = fit_of("y = a + b*x", "a=-9:9 b=-9:9",
                             text("x,y\n%s,3\n%s,1\nNA,5\n%s,7\n", own[1], own[0], own[2]));
    assert_is_the_line(fit, 2);
    const throng_fit_outline *outline = NULL;
    assert_ok(throng_fit_describe(fit, &outline));
    ck_assert_str_eq(outline->units[0], "days since 2024-02-28");
    ck_assert_ptr_null(outline->units[1]);
}
END_TEST

START_TEST(times_are_seconds_and_dates_share_their_origin)
{
    assert_is_the_line(fit_of("y = a + b*x", "a=-9:9 b=0:1", "x,y\n0:00,1\n10:00:00,3\n30:00,7\n"),
                       2 / 36e3);
    assert_is_the_line(fit_of("y = a + b*(to - from)", "a=-9:9 b=-9:9",
                              "from,to,y\n2020-01-05,2020-01-05,1\n2019-12-31,2020-01-01,3\n"
                              "2021-05-01,2021-05-04,7\n"),
                       2);
}
END_TEST

static const char *const experiments[][2] = {
    {"t,u,c\n1,1,1\n2,1,1\n1,2,1\n2,2,1\n", "c' = -k*c; c(0) = u"},
    {"t,u,c\n1,1,1\n2,1,1\n3,2,1\n4,2,1\n", "c' = -k*c; c(0) = half; half = u/2"},
    {"t,u,c\n1,1,1\n2,1,1\n1,2,1\n2,2,1\n", "c' = -k*u*c; c(0) = 1"},
    /* These are one experiment each. */
    {"t,u,c\n1,1,1\n2,0,1\n2,,1\n3,1,1\n", "c' = -k*c; c(0) = u"},
    {"t,u,c\n0,0,1\n1,0,1\n1,5,\n2,5,1\n2,0,\n3,0,1\n", "c' = u - k*c; c(0) = 1 + u"}};

START_TEST(two_experiments_are_not_one_trajectory)
{
    throng_fit *fit = fit_of(experiments[_i][1], "k=0:1", experiments[_i][0]);
    assert_status(throng_fit_run(fit), _i < 3 ? THRONG_ERROR_NO_VALID_POINT : THRONG_OK,
                  _i < 3 ? "u is 2, but must be as in the rows before it" : "");
}
END_TEST

START_TEST(a_table_needs_no_plain_number)
{
    const char *table = "x,y\n2024-02-28,0:00:01\n2024-02-29,0:00:03\n2024-03-02,0:00:07\n";
    assert_is_the_line(fit_of("y = a + b*x", "a=-9:9 b=-9:9", table), 2);
}
END_TEST

START_TEST(an_equation_may_be_implicit)
{
    throng_fit *fit =
        fit_of("0 = hypot(x - a, y) - r", "a=-9:9 r=0:9", "x,y\n6,0\n1,5\n-2,4\n4,-4\n");
    fitted(fit);
    ck_assert_double_eq_tol(throng_fit_group_result(fit, 0)->parameters[1], 5, 1e-8);
}
END_TEST

START_TEST(a_blank_before_a_formula_does_not_hide_it)
{
    static const char *const cells[] = {" =1+1", "\302\240@x", "\t-x"};
    FILE *stream = fopen(scratch_path("out.csv"), "we");
    ck_assert_ptr_nonnull(stream);
    throng_write_cell(stream, cells[_i], ',');
    throng_write_label(stream, cells[_i]);
    fclose(stream);
    ck_assert_str_eq(read_whole(scratch_path("out.csv")),
                     text("\"'%s\",\"'%s\"", cells[_i], cells[_i]));
}
END_TEST

void add_tests(void)
{
    add_test(what_surrounds_the_data_is_left_out, COUNT_OF(exports));
    add_test(a_doubt_is_named, COUNT_OF(doubts));
    add_test(dates_are_days_since_the_first, COUNT_OF(dates));
    add_test(times_are_seconds_and_dates_share_their_origin, 1);
    add_test(two_experiments_are_not_one_trajectory, COUNT_OF(experiments));
    add_test(a_table_needs_no_plain_number, 1);
    add_test(an_equation_may_be_implicit, 1);
    add_test(a_blank_before_a_formula_does_not_hide_it, 3);
}
