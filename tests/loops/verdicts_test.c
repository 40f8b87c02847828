/* What --check says of each way to write a loop. `_i` is the example. */
#include "harness.h"
#include "solving.h"

/* The loop in question is the first in `code`, which may use all that these declare. */
static const char opening[] =
    "#include <math.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include <throng/ode.h>\n"
    "#define N 4000\n"
    "#define TERM exp(-x[i % n] * i)\n"
    "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
    "static int calls;\n"
    "static double counted(double z) { calls++; return z; }\n"
    "static double twice(double z) { return 2 * z; }\n"
    "static double deep(int k) { return k ? 1 + deep(k - 1) : 0; }\n"
    "static void set(double *to, double z) { *to = z; }\n"
    "static void set_some(double *to, double z) { if (z > 1) return; *to = z; }\n"
    "static double root(double z) { return cbrt(z); }\n"
    "static int at(int row, int column) { return 4 * row + column; }\n"
    "static void decay(double t, const double *y, const double *k, double *d) { *d = -*k * *y; }\n"
    "double objective(const double *x, int n) {\n"
    "double s = 1, t = 0, h[4] = {0}, a[4 * N + 4] = {0}, b[N] = {0};\n"
    "struct { double sum, other; } both = {0};\n"
    "int i, j, whole = 0;\n"
    "#line 100\n";
static const char closing[] = "\nreturn s + a[n] + b[n] + both.sum + whole; }\n";

#define LOOP "for (i = 0; i < N; i++) "
#define SHARED "shared among"

static const struct {
    const char *code, *verdict;
} examples[] = {
    {LOOP "s += TERM;", "SIMD lanes, for the sum `s`"},
    {LOOP "s = 2 * TERM + s - 1;", "the sum `s`"},
    {LOOP "s *= 1 + TERM;", "the product `s`"},
    {LOOP "s = fmin(TERM, s);", "the minimum `s`"},
    {LOOP "if (TERM > s) s = TERM;", "the maximum `s`"},
    {LOOP "s = MAX(TERM, s);", "the maximum `s`"},
    {LOOP "{ both.sum += TERM; whole += i & 1; }", "the sum `both.sum` and the sum `whole`"},
    {"for (i = N; i > 0; i -= 2) { t = twice(TERM); s += t * t; }", SHARED},
    {LOOP "{ for (j = 0; j < 4; j++) h[j] = TERM + j; s += h[0] * h[3]; }", SHARED},
    {LOOP "b[i] = TERM + a[i + 1];", SHARED},
    {LOOP "for (j = 0; j < 4; j++) a[at(i, j)] = TERM;", SHARED},
    {LOOP "for (j = 0; j < 4; j++) a[j * N + i] = TERM;", SHARED},
    {LOOP "a[N + i] = a[i] * TERM;", SHARED},
    {LOOP "set(b + i, TERM);", SHARED},
    {LOOP "{ set(&t, TERM); s += t * t; }", SHARED},
    {LOOP "{ double y = modf(TERM, &t); s += y * t; }", SHARED},
    {LOOP "{ struct { double p; } q = {i}; for (j = 0; j < 99; j++) q.p += sin(q.p); s += q.p; }",
     SHARED},
    {"double *p = malloc(N * sizeof *p); " LOOP "p[i] = TERM; s = p[n]; free(p);", SHARED},
    {LOOP "{ double y = 1; throng_ode ode = throng_ode_start(0, 1e-6, 1e-9, 999);"
          " throng_cash_karp(&ode, decay, x, 1, &y, i); s += y; }",
     SHARED},

    {LOOP "s = 0.5 * s + TERM;", "`s` carries a value"},
    {LOOP "{ s += t; t = TERM; }", "`t` carries a value"},
    {LOOP "{ t = TERM; s += t; } s += t;", "`t` carries a value"},
    {LOOP "{ double e = TERM - t, u = s + e; t = (u - s) - e; s = u; }", "carries a value"},
    {LOOP "{ set(&t, t + TERM); s += t; }", "`t` carries a value"},
    {LOOP "{ set_some(&t, TERM); s += t; }", "`t` carries a value"},
    {LOOP "s *= b[i] += TERM;", "both takes a product and fills"},
    {LOOP "whole += 3 * TERM;", "`whole` carries a value"},
    {LOOP "s = MAX(s, TERM);", "`s` carries a value"},
    {LOOP "s += counted(TERM);", "`calls` carries a value"},
    {LOOP "a[i + 1] = a[i] + TERM;", "an element of `a`"},
    {LOOP "for (j = 0; j < 5; j++) a[at(i, j)] = TERM;", "an element of `a`"},
    {LOOP "a[(int)x[0] * i] = TERM;", "an element of `a`"},
    {"double *p = a + 1; " LOOP "p[i] = a[i] + TERM;", "an element of `a`"},
    {"double *p = n > x[0] ? a : b; " LOOP "p[i] = TERM;", "a pointer that may lead anywhere"},
    {"double *p = n > x[0] ? a : b; " LOOP "a[i] = p[i + 1];", "a pointer that may lead there"},
    {"for (i = 0; i < (int)b[7]; i++) b[i] = TERM;", "its condition reads `b`"},
    {LOOP "{ s += TERM; if (x[0] > i) break; }", "it has `break`"},
    {LOOP "if (x[0] > i) return 0;", "it has `return`"},
    {LOOP "s += printf(\"%d\", i);", "it calls `printf`"},
    {LOOP "s += deep(i);", "`deep`, which calls itself"},
    {LOOP "{ s += TERM; i += i % 2; }", "does not count"},
    {"for (t = 0; t < 9; t += 0.01) s += exp(t);", "does not count"},
    {LOOP "whole += (int)cbrt(x[0] * i);", "threads, for the sum"},
    {LOOP "{ double r = root(x[0] * i); t = r + 1; s += floor(t); }", "threads, for the sum"},
    {LOOP "{ double r = root(x[0] * i); t = r + 1; s += t; }", "SIMD lanes"},
    {"for (i = 0; i < 2; i++) s += x[i];", "would not pay"},

    {"_Pragma(\"omp parallel for\") " LOOP "a[(int)x[0] + i] = TERM;", "on the word of its pragma"},
    {"_Pragma(\"omp simd reduction(+:s)\") " LOOP "s = twice(s) / 2 + TERM;", "the sum `s`, on"},
    {"_Pragma(\"omp parallel for private(h)\") " LOOP "{ set(h, TERM); b[i] = *h; }", SHARED},
    {"_Pragma(\"omp parallel for\") " LOOP "s = 0.5 * s + TERM;", "`s` carries a value"},
    {"_Pragma(\"omp parallel for\") " LOOP "for (j = 0; j < 4; j++) a[j] += TERM;",
     "an element of `a`"},
    {"_Pragma(\"omp simd\") " LOOP "a[i] = a[i + 1] * TERM;", "shared among SIMD lanes, on"},
    {"_Pragma(\"omp simd safelen(4)\") " LOOP "a[i + 4] = a[i] + TERM;", "an element of `a`"},
};

static const char *report_of(const char *source, const char *options)
{
    throng_solver *solver = solver_with(source_problem(8, source), "pso", options);
    assert_ok(throng_solver_check(solver));
    ck_assert_msg(!throng_solver_warnings(solver), "%.2000s", throng_solver_warnings(solver));
    return throng_solver_source_report(solver);
}

START_TEST(each_loop_gets_its_verdict)
{
    const char *report =
        report_of(text("%s%s%s", opening, examples[_i].code, closing), "backend=cpu");
    const char *line = strstr(report, "mine.c:100: ");
    ck_assert_msg(line, "%s", report);
    line = text("%.*s", (int)strcspn(line, "\n"), line);
    assert_contains(line, examples[_i].verdict);
}
END_TEST

START_TEST(a_loop_that_is_never_reached_and_a_team_loop_say_so)
{
    assert_contains(report_of("double other(void) { double s = 0;\n"
                              "for (int i = 0; i < 9; i++) s += i; return s; }\n"
                              "double objective(const double *x, int n) { return *x; }",
                              "backend=cpu"),
                    "mine.c:2: not shared: `objective` does not call it");
    assert_contains(
        report_of("#include <throng/objective.h>\n"
                  "double objective(const double *x, int n, const throng_data *data) {\n"
                  "double s = 0; THRONG_TEAM_SUM (s, i, n) s += x[i]; return s; }",
                  "backend=cpu"),
        "mine.c:3: as written: the source shares its loops itself");
}
END_TEST

START_TEST(a_source_that_is_too_large_to_follow_runs_as_written)
{
    const char *source = "static double f0(double z) { return z + 1; }\n";
    for (int i = 1; i <= 13; i++)
        source = text("%sstatic double f%d(double z) { return f%d(z) + f%d(z); }\n", source, i,
                      i - 1, i - 1);
    source = text("%sdouble objective(const double *x, int n)\n"
                  "{ double s = 0; for (int i = 0; i < n; i++) s += f13(x[i]); return s; }",
                  source);
    assert_contains(report_of(source, "backend=cpu"), "as written: with its calls written out");
    const double ones[8] = {1, 1, 1, 1, 1, 1, 1, 1};
    ck_assert_double_eq(value_at(solver_with(source_problem(8, source), "pso", ""), ones), 8 << 14);
}
END_TEST

START_TEST(a_rewritten_stencil_draws_no_warning)
{
    throng_solver *solver =
        solver_with(source_problem(16, read_whole("results/models/heat.c")), "pso", "backend=cpu");
    assert_ok(throng_solver_check(solver));
    ck_assert_pstr_eq(throng_solver_warnings(solver), NULL);
}
END_TEST

void add_tests(void)
{
    add_test(a_rewritten_stencil_draws_no_warning, 1);
    add_test(each_loop_gets_its_verdict, COUNT_OF(examples));
    add_test(a_loop_that_is_never_reached_and_a_team_loop_say_so, 1);
    add_test(a_source_that_is_too_large_to_follow_runs_as_written, 1);
}
