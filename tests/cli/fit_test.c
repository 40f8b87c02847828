/* fit, and plot on what it saves. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"

#define LINE "--model 'y = a + b*x' --param a=-9:9 --param b=-9:9"
#define ROWS "0,1.5\n1,2.5\n2,5.5\n3,6.5\n"

static double value_of(const json_t *report, const char *key, const char *name)
{
    return number_at(json_object_get(report, key), name);
}

/* Of those rows, by hand: a = 1.3, b = 1.8, rss = 0.8, and the variance of b is 0.4 / 5. */
static void assert_is_the_line(const json_t *report)
{
    ck_assert_double_eq_tol(value_of(report, "parameters", "a"), 1.3, 1e-5);
    ck_assert_double_eq_tol(value_of(report, "parameters", "b"), 1.8, 1e-5);
    ck_assert_double_eq_tol(value_of(report, "standard_errors", "b"), sqrt(0.08), 1e-5);
    ck_assert_double_eq_tol(number_at(report, "rss"), 0.8, 1e-9);
    ck_assert_str_eq(text_at(report, "status"), "converged");
}

static const char *const forms[][2] = {
    {"x,y\n" ROWS, ""},
    {ROWS, "--column x=1 --column y=2"},
    {"\xEF\xBB\xBFRun 3\r\n\r\nX,Y\r\n" ROWS "\r\n,\r\n", ""},
    {"x;y\n0;1,5\n1;2,5\n2;5,5\n3;6,5\n", ""},
    {"y\tx\n1.5\t0\n2.5\t1\n5.5\t2\n6.5\t3\n", ""},
    {"Time (h),\"level, m\"\n" ROWS, "--column 'x=time (h)' --column 'y=level, m'"},
    {"y,x\n" ROWS, "--column x=y --column y=x"},
    {"x,y\n9,\n" ROWS "4,NA\n5,nan\n6,-\n7\n,8\n", ""},
    {"x,y\n9,NA\n" ROWS, ""},
    {",note,x,y,b\n0,fine,0,1.5,?\n1,,1,2.5,z\n2,\"a, b\",2,5.5,\n3,=1+1,3,6.5,\n", ""},
    {"x,y,w\n0,1.5,1\n1,2.5,1\n2,5.5,1\n3,6.5,1\n4,99,0\n5,99,\n", "--weights w"},
    {"x,y,s\n0,1.5,2\n1,2.5,2\n2,5.5,2\n3,6.5,2\n", "--weights y=4/s^2 --weights 7"},
    {"x,y\n" ROWS "4,99\n", "--weights '(x <= 3)'"},
    {"x,y\n" ROWS, "--start 1,1 --seed 5 --population 16 --evals 1e4 --threads 1"},
};

START_TEST(every_form_of_a_table_gives_the_same_fit)
{
    write_scratch("a.csv", forms[_i][0]);
    assert_is_the_line(throng_json(text("fit a.csv " LINE " %s", forms[_i][1])));
}
END_TEST

static const char *const models[] = {
    "--model line.txt",
    "--model line.c",
    "--model choices.txt",
    "--model line.c --model 'y = model(2*half)' --model 'half = x/2'",
    "--model \"dy/dx = b\" --model 'y(0) = a'",
    "--model slope.c --model 'y(0) = a' --column t=x --integrator rkc",
};

START_TEST(every_form_of_a_model_gives_the_same_fit)
{
    write_scratch("a.csv", "x,y\n" ROWS);
    write_scratch("line.txt", "\xEF\xBB\xBF# a line\r\ny = a +\r\n    b*x\r\n");
    write_scratch("choices.txt", "y = if(x == 0, a,\n a + b*x*(x >= 1 and\n x == x)) +\n"
                                 "if(x > 9, log(-b*b), nil)\nnil = (x != x)");
    write_scratch("line.h", "#define LINE(x) p[0] + p[1] * x\n");
    write_scratch("line.c",
                  "#include \"line.h\"\n"
                  "double model(const double *x, const double *p) { return LINE(*x); }\n");
    write_scratch("slope.c",
                  "void rates(double t, const double *y, const double *p, double *dydt)\n"
                  "{ *dydt = p[1]; }\n");
    const json_t *report = throng_json(text(
        "fit a.csv %s --param a=-9:9 --param b=-9:9 --backend %s", models[_i], test_backend()));
    assert_is_the_line(report);
    ck_assert_str_eq(text_at(report, "backend"), test_backend());
}
END_TEST

static const char *const refusals[][3] = {
    {"x,y\n" ROWS, "--param a=0:1", "needs a model"},
    {"x,y\n" ROWS, "--model y=a", "--param"},
    {"x,y\n" ROWS, "--model y=a --param a", "--param takes NAME=LOW:HIGH"},
    {"x,y\n" ROWS, "--model y=a --param a=0:9:integer", "are real"},
    {"x,y\n" ROWS, "--model y=a*z --param a=0:1", "parameters: a; columns: x, y"},
    {"x,y\n" ROWS, LINE " --param c=0:1", "'c' is not in the model, which has: a, b"},
    {"x,y\n" ROWS, LINE " --by well", "no column 'well'; it has: x, y"},
    {"x,y\n" ROWS, LINE " --weights w", "weights: formula, column 1: 'w' is not a column"},
    {"x,y\n" ROWS, LINE " --weights x --weights y", "given twice"},
    {"x,y\n" ROWS, "--model 'y = a*x > 1' --param a=0:1", "needs brackets"},
    {"x,y\n" ROWS, LINE " --derive a/b", "NAME = FORMULA"},
    {"x,y\n" ROWS, LINE " --derive b_error=b", "already names a column"},
    {"x,y\n" ROWS, LINE " --derive rss=b", "already names a column"},
    {"x,y\n" ROWS, LINE " --weights 'x>=1'", "needs brackets"},
    {"x,y\n" ROWS, LINE " --derive a=2*b", "already is"},
    {"x,y\n" ROWS, LINE " --derive c=c*x", "c: formula, column 3: 'c' is neither"},
    {"x,y\n" ROWS, LINE " --start 1", "1 values, for 2"},
    {"x,y\n" ROWS, LINE " --integrator rkc", "without rate equations"},
    {"x,y\n" ROWS, LINE " --set runs=2", "known: evals"},
    {"x,y\n" ROWS, LINE " --output a.csv", "would replace the input"},
    {"x,y\n" ROWS, "--model absent.c --param a=0:1", "cannot read 'absent.c'"},
    {ROWS, LINE, "--column x=1"},
    {"x (m),y\n" ROWS, LINE, "--column NAME='HEADER'"},
    {"x,y,y\n1,2,3\n", LINE, "2 columns named 'y'"},
    {"x,y\n1,2\n\n2,3o\n", LINE, "row 4, column 2 (y): '3o' is not a number"},
    {"x,y\n1,2\n2,inf\n", LINE, "not a finite number"},
    {"x,y\n1,2\n2,\n", LINE " --out new", "too few measurements: 1, for 2"},
    {"x,y\n1,2\n\n2,0\n", "--model 'log(y) = a*x' --param a=0:1", "row 4: log(y) is -inf"},
    {"t,y\n-1,2\n", "--model \"y' = a; y(0) = 0\" --param a=0:1", "row 2: t is -1"},
    {"t,d,y\n0,1,\n0,,1\n0,1,\n1,,2\n", "--model \"y' = a; y(0) = 0; y += d\" --param a=0:1",
     "row 4: d is 1, but must be empty"},
    {"t,d,y\n0,1,2\n", "--model \"y' = a*d; y(0) = 0; y += d\" --param a=0:1",
     "exactly one column"},
    {"t,d,y\n0,1,2\n", "--model 'y = a; z += d' --param a=0:1", "z needs an initial value"},
    {"hours,T,y\n1,290,2\n", "--model \"y' = a; y(0) = 0\" --param a=0:1", "write dy/dT"},
    {"x,y\n" ROWS, LINE " --weights y=1 --weights 'Y =2'", "two weights for y"},
    {"x,y\n,1\n,2\n3,4\n", LINE, "an empty input or weight: 2"},
    {"g,x,y\na,1,2\n,2,3\n", LINE " --by g", "row 3, column 1 (g)"},
};

START_TEST(a_fault_is_named_and_the_input_kept)
{
    write_scratch("a.csv", refusals[_i][0]);
    assert_refused(text("fit a.csv %s", refusals[_i][1]), refusals[_i][2]);
    ck_assert_str_eq(read_whole(scratch_path("a.csv")), refusals[_i][0]);
    ck_assert(!scratch_exists("new"));
}
END_TEST

/* By hand: the squares about the mean are 17, and the line's variance at the mean x is 0.4 / 4. */
START_TEST(criteria_and_derived_quantities_are_the_textbooks)
{
    write_scratch("a.csv", "x,y\n" ROWS);
    const char *command = "fit a.csv " LINE " --derive 'middle = a + 1.5*b' --derive 'area = "
                          "middle^2' --derive 'none = log(-a)' --output b.csv";
    const json_t *report = throng_json(command);
    ck_assert_double_eq_tol(number_at(report, "r_squared"), 1 - 0.8 / 17, 1e-9);
    ck_assert_double_eq_tol(number_at(report, "aic"), 4 * log(0.2) + 4, 1e-8);
    ck_assert_double_eq_tol(number_at(report, "bic"), 4 * log(0.2) + 2 * log(4), 1e-8);
    const json_t *derived = json_object_get(report, "derived");
    ck_assert_double_eq_tol(value_of(derived, "middle", "standard_error"), sqrt(0.1), 1e-6);
    ck_assert_double_eq_tol(value_of(derived, "area", "value"), 16, 1e-6);
    ck_assert_double_eq_tol(value_of(derived, "area", "standard_error"), 8 * sqrt(0.1), 1e-6);
    ck_assert(json_is_null(json_object_get(json_object_get(derived, "none"), "standard_error")));
    assert_contains(read_whole(scratch_path("b.csv")), "b_error,middle,middle_error,area,");
    assert_contains(throng_output(command), "2.53\n");
    report = throng_json("fit a.csv " LINE " --set errors=absolute");
    ck_assert_double_eq_tol(number_at(report, "aic"), 0.8 + 4, 1e-8);
}
END_TEST

/* Student's quantile for 2 degrees of freedom is 4.302653, so b reaches down to 0.58303. */
START_TEST(intervals_are_in_every_report)
{
    write_scratch("a.csv", "x,y\n" ROWS);
    const char *command = "fit a.csv --model 'y = a + b*x' --param a=-9:9 --param b=0:2.5 "
                          "--intervals profile --output b.csv";
    const json_t *ends = json_object_get(json_object_get(throng_json(command), "intervals"), "b");
    ck_assert_double_eq_tol(json_number_value(json_array_get(ends, 0)), 0.58303, 1e-5);
    ck_assert(json_is_null(json_array_get(ends, 1)));
    assert_contains(throng_output(command), " to the bound\n");
    assert_contains(read_whole(scratch_path("b.csv")), "b_error,a_low,a_high,b_low,b_high,rss");
    assert_refused("fit a.csv " LINE " --set confidence=0.9", "without --intervals");
}
END_TEST

static const char *const warnings[][2] = {
    {"--model 'y = a + b*x' --param a=2:9 --param b=0:9", "a sits on its lower bound"},
    {"--model 'y = a + (b + c)*x' --param a=0:9 --param b=0:9 --param c=0:9",
     "b and c cannot be told apart"},
    {"--model 'y = a + 0*b' --param a=0:9 --param b=0:9", "the data do not determine b"},
    {LINE " --weights 'max(0, x-1)'", "no measurement is left over"},
    {"--model 'y = a^2*x' --param a=-9:9", "a distant point fits as well"},
    {LINE " --evals 1", "a limit ended the polish"},
};

START_TEST(warnings_are_in_plain_words)
{
    write_scratch("a.csv", "x,y\n" ROWS);
    assert_contains(throng_output(text("fit a.csv %s", warnings[_i][0])), warnings[_i][1]);
    const json_t *report = throng_json(text("fit a.csv %s", warnings[_i][0]));
    assert_contains(json_string_value(json_array_get(json_object_get(report, "warnings"), 0)),
                    warnings[_i][1]);
}
END_TEST

START_TEST(a_far_origin_gets_its_digits_or_else_the_blame)
{
    write_scratch("a.csv", "x,y\n1700000000,1.5\n1700000001,2.5\n1700000002,5.5\n1700000003,6.5\n");
    const char *report =
        throng_output("fit a.csv --model 'y = a + b*x' --param a=-1e10:0 --param b=0:9");
    const double a = strtod(strstr(report, "\na ") + 2, NULL);
    const double b = strtod(strstr(report, "\nb ") + 2, NULL);
    ck_assert_double_eq_tol(a + b * 1.7e9, 1.3, 0.01);
    ck_assert(!strstr(report, "warning"));
    assert_contains(
        throng_output("fit a.csv --model 'y = a*exp(k*x)' --param a=0.1:9 --param k=0:1"),
        "write (x - 1700000000)");
}
END_TEST

START_TEST(a_model_without_a_value_fails)
{
    write_scratch("a.csv", "x,y\n" ROWS);
    const outcome ended = throng("fit a.csv --model 'y = a/x' --param a=1:2");
    ck_assert_int_eq(ended.status, 1);
    assert_contains(ended.err, "row 2: no valid point");
}
END_TEST

#define ODD_LABEL "=`touch made` \"'\xC3\xA9"
#define GROUPED                                                                                    \
    "Well,x,y\nA,0,1.5\nlone,1,1\nA,1,2.5\nA,2,5.5\n\"=`touch made` \"\"'\xC3\xA9\",0,0\n"         \
    "\"=`touch made` \"\"'\xC3\xA9\",1,2\nA,3,6.5\n"

START_TEST(groups_are_reported_in_the_order_of_their_first_rows)
{
    write_scratch("a.csv", GROUPED);
    const json_t *report = throng_json("fit a.csv " LINE " --by well --output b.csv");
    const json_t *groups = json_object_get(report, "groups");
    ck_assert_uint_eq(json_array_size(groups), 3);
    assert_is_the_line(json_array_get(groups, 0));
    ck_assert_str_eq(text_at(json_array_get(groups, 1), "status"), "too_few_points");
    ck_assert(json_is_null(json_object_get(json_array_get(groups, 1), "parameters")));
    ck_assert_str_eq(text_at(json_array_get(groups, 2), "group"), ODD_LABEL);
    ck_assert_double_eq_tol(number_at(report, "rss"), 0.8, 1e-12);

    const char *table = read_whole(scratch_path("b.csv"));
    assert_contains(table, "group,status,a,a_error,b,b_error,rss,");
    assert_contains(table, "\n\"lone\",too_few_points,,,,,,1,,\"too few");
    assert_contains(table, "\n\"'=`touch");
    assert_contains(throng_output("fit a.csv " LINE " --by well"),
                    "3: 2 converged, 1 too_few_points");
}
END_TEST

START_TEST(a_saved_fit_has_its_residuals_and_is_drawn)
{
    write_scratch("a.csv", GROUPED);
    throng_output(text("fit a.csv " LINE " --by well --out saved --backend %s", test_backend()));
    const char *row = strstr(read_whole(scratch_path("saved/residuals.csv")), "\n1,1,2,");
    char *end = NULL;
    ck_assert_double_eq_tol(strtod(row + strlen("\n1,1,2,"), &end), 4.9, 1e-7);
    ck_assert_double_eq(strtod(end + 1, &end), 5.5);
    ck_assert_double_eq_tol(strtod(end + 1, &end), 0.6, 1e-7);
    ck_assert_double_eq(strtod(end + 1, &end), 5);
    if (strcmp(test_backend(), "cpu") != 0) /* a GPU machine may lack gnuplot */
        return;

    ck_assert_str_eq(throng_output("plot saved"), "saved/fit.png\n");
    throng_output("plot saved --groups lone,A --output a.svg");
    const char *picture = read_whole(scratch_path("a.svg"));
    assert_contains(picture, "saved: Well lone (no fit)<");
    assert_contains(picture, ">residual<");
    ck_assert(!strstr(picture, "touch") && !scratch_exists("made"));
    assert_refused("plot saved --groups B", "no group 'B'");
    assert_refused("plot saved --kind targets", "not for drawing a fit");
    assert_refused("summary saved", "is of a fit");
}
END_TEST

/* The table, the model, and the name of the horizontal axis. */
static const char *const pictures[][3] = {
    {"u,v,y\n0,1,1\n1,0,2\n2,2,7\n", "--model 'y = a*u + v'", "fitted value"},
    {"u,v,y\n1,0,1\n1,1,2\n1,2,7\n", "--model 'y = a*u + v'", "v"},
    {"y\n3\n", "--model 'y = a'", "fitted value"},
    {"dose,y\n0,0\n1e-9,0\n1e-8,0.1\n1e-7,1\n1e-5,9\n", "--model 'y = a*dose/(1e-6 + dose)'",
     "dose"},
    {"t,u,p,q\n1,1,1,\n2,2,,\n3,1,4,\n", "--model \"p' = a*u; q' = p; p(0) = 0; q(0) = 0\"", "t"},
};

START_TEST(every_shape_of_model_is_drawn)
{
    write_scratch("a.csv", pictures[_i][0]);
    throng_output(text("fit a.csv %s --param a=0:10 --out saved", pictures[_i][1]));
    throng_output("plot saved --output a.svg");
    assert_contains(read_whole(scratch_path("a.svg")), text(">%s<", pictures[_i][2]));
}
END_TEST

START_TEST(a_global_fit_reports_what_is_shared_once)
{
    write_scratch("a.csv", "g,x,y\nA,0,1\nA,1,3.1\nA,2,5\nB,0,4\nB,1,5.9\nB,2,8\n");
    const char *command = "fit a.csv " LINE " --by g --share b --intervals bootstrap";
    const json_t *answer = throng_json(text("%s --loss huber --output b.csv --out saved", command));
    const json_t *slope = json_object_get(json_object_get(answer, "shared"), "b");
    ck_assert_double_eq_tol(json_number_value(json_object_get(slope, "value")), 2, 1e-6);
    ck_assert_int_eq(json_array_size(json_object_get(slope, "interval")), 2);
    ck_assert_int_eq(json_integer_value(json_object_get(answer, "degrees_of_freedom")), 3);
    assert_contains(read_whole(scratch_path("b.csv")), ",bic,loss,loss_scale\n");
    assert_contains(read_whole(scratch_path("saved/curves.csv")), "fitted,confidence,prediction\n");
    const char *report = throng_output(command);
    assert_contains(report, "by a bootstrap of 2000 resamples\nb ");
    ck_assert(!strstr(report, "b from") && strstr(report, "a from"));
    assert_refused("fit a.csv " LINE " --share b", "--share needs --by");
    assert_refused("fit a.csv " LINE " --by g --share a,c", "no parameter 'c'");
    assert_refused("fit a.csv " LINE " --set resamples=500", "without --intervals bootstrap");
    assert_refused("fit a.csv " LINE " --loss poisson --set errors=scaled", "1/fitted");
}
END_TEST

START_TEST(counts_that_scatter_too_much_get_a_warning)
{
    write_scratch("a.csv", "y\n10\n400\n30\n250\n");
    assert_contains(throng_output("fit a.csv --model 'y = m' --param m=0:999 --loss poisson"),
                    "times as much as Poisson's");
}
END_TEST

START_TEST(a_killed_or_stopped_fit_is_resumed_to_the_same_files)
{
    in_scratch("awk 'BEGIN { print \"g,x,y\"; for (i = 0; i < 6000; i++) "
               "print int(i / 30) \",\" i % 30 \",\" sin(i) + rand() }' > a.csv");
    const char *command = text("fit a.csv --model 'y = a*sin(w*x + p)' --param a=0:9 --param w=0:3 "
                               "--param p=-4:4 --by g --evals 3e4 --backend cpu --threads 1 %s",
                               _i == 2 ? "--loss huber" : "");
    throng_output(text("%s --out whole", command));
    const pid_t process = start_throng(text("%s --out parts --checkpoint 0.01", command));
    while (!scratch_exists("parts/checkpoint") && !scratch_exists("parts/manifest.json"))
        usleep(200);
    kill(process, _i ? SIGINT : SIGKILL);
    if (_i)
        ck_assert(strstr(wait_for_throng(process).err, "'throng resume parts'"));
    else
        waitpid(process, NULL, 0);
    assert_refused("resume parts --evals 1e5", "a fit goes on as it began");
    in_scratch("cp a.csv b.csv && echo 0,1,2 >> a.csv");
    assert_refused("resume parts", "the data");
    in_scratch("mv b.csv a.csv");
    throng_output("resume parts --threads 2");
    ck_assert_str_eq(in_scratch("cd parts && ls && cksum *.csv"),
                     in_scratch("cd whole && ls && cksum *.csv"));
    assert_refused("resume parts", "nothing to resume");
}
END_TEST

START_TEST(cuda_without_a_gpu_is_an_error)
{
    write_scratch("a.csv", "x,y\n" ROWS);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    const outcome ended = throng("fit a.csv " LINE " --backend cuda");
    ck_assert_int_eq(ended.status, 1);
    ck_assert_str_eq(ended.out, "");
}
END_TEST

void add_tests(void)
{
    add_test(every_form_of_a_table_gives_the_same_fit, COUNT_OF(forms));
    add_backend_test(every_form_of_a_model_gives_the_same_fit, COUNT_OF(models));
    add_test(a_fault_is_named_and_the_input_kept, COUNT_OF(refusals));
    add_test(criteria_and_derived_quantities_are_the_textbooks, 1);
    add_test(intervals_are_in_every_report, 1);
    add_test(a_far_origin_gets_its_digits_or_else_the_blame, 1);
    add_test(warnings_are_in_plain_words, COUNT_OF(warnings));
    add_test(a_model_without_a_value_fails, 1);
    add_test(groups_are_reported_in_the_order_of_their_first_rows, 1);
    add_backend_test(a_saved_fit_has_its_residuals_and_is_drawn, 1);
    add_test(every_shape_of_model_is_drawn, COUNT_OF(pictures));
    add_test(a_global_fit_reports_what_is_shared_once, 1);
    add_test(counts_that_scatter_too_much_get_a_warning, 1);
    add_test(a_killed_or_stopped_fit_is_resumed_to_the_same_files, 3);
    add_test(cuda_without_a_gpu_is_an_error, 1);
}
