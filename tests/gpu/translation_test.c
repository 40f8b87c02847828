/* Valid C that C++ refuses or reads differently, against what cc makes of it. */
#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include <throng/backend.h>

#include "harness.h"
#include "shell.h"
#include "solving.h"

#define FOLDER "tests/gpu/translation/"
#define OBJECTIVE "double objective(const double *x, int n)"

static const char *const subjects[] = {
    "initialisers", "declarations", "complex", "type_generic", "arrays", "statics", "team_statics"};
enum { DIM = 20, ROWS = 300 };

static throng_solver *solver_of(const char *source, const char *backend)
{
    return solver_with(source_problem(DIM, source), "pso",
                       text("backend=%s population=64 threads=1", backend));
}

static const char *source_of(int subject)
{
    return read_whole(text(FOLDER "%s.in", subjects[subject]));
}

static const double *some_points(void)
{
    double *points = lasting((size_t)ROWS * DIM, sizeof *points);
    for (int i = 0; i < ROWS * DIM; i++)
        points[i] = 5 * sin(1 + i * (double)i);
    return points;
}

static void assert_values_of_cc(const char *source, const double *values)
{
    double expected[ROWS];
    assert_ok(throng_solver_evaluate(solver_of(source, "cpu"), some_points(), ROWS, expected));
    for (int row = 0; row < ROWS; row++)
        ck_assert_msg(fabs(values[row] - expected[row]) <= 1e-11 * (1 + fabs(expected[row])),
                      "row %d: %.17g, not %.17g", row, values[row], expected[row]);
}

/* The cache keeps it after its traits. */
static const char *translation_in_cache(void)
{
    const char *opening = "#define THRONG_COMPLEX";
    glob_t entries;
    ck_assert_int_eq(glob(scratch_path("throng/*"), 0, NULL, &entries), 0);
    const char *found = NULL;
    for (size_t i = 0; i < entries.gl_pathc && !found; i++) {
        const char *start = shell_output(
            text("tail -c +%zu '%s'", sizeof(throng_prepared_source) + 1, entries.gl_pathv[i]));
        found = strncmp(start, opening, strlen(opening)) == 0 ? start : NULL;
    }
    globfree(&entries);
    ck_assert_ptr_nonnull(found);
    return found;
}

/* With the GPU's headers, where the standard ones are empty. */
static void compile_for_the_host(const char *translation, bool type_generic)
{
    write_scratch("translated.h", translation);
    shell_output(
        text("s='%s'; mkdir $s/throng_cuda && cp gpu/kernels/* $s/throng_cuda && "
             ": > $s/throng_cuda/sine.cuh && sed -i '/^#include <[a-z]*.h>/d' $s/translated.h && "
             "grep -v '<tgmath.h>' lib/include/throng/objective.h > $s/throng/objective.h && "
             "c++ -std=c++20 -w -Wno-narrowing -I$s -Ilib/include -DDIM=%d "
             "-DTHRONG_TYPE_GENERIC=%d -x c++ " FOLDER "on_the_host.in -o $s/program",
             scratch_path("."), DIM, type_generic));
}

static void check_on_the_host(const char *source)
{
    ck_assert_int_eq(setenv("XDG_CACHE_HOME", scratch_path("."), 1), 0);
    assert_ok(throng_solver_check(solver_of(source, "cuda")));
    compile_for_the_host(translation_in_cache(), strstr(source, "objective.h") != NULL);

    FILE *file = fopen(scratch_path("points"), "w");
    ck_assert_ptr_nonnull(file);
    const double *points = some_points();
    for (int i = 0; i < ROWS * DIM; i++)
        fprintf(file, "%a\n", points[i]);
    ck_assert_int_eq(fclose(file), 0);
    char *printed = (char *)shell_output(text("cd '%s' && ./program < points", scratch_path(".")));
    double values[ROWS];
    for (int row = 0; row < ROWS; row++)
        values[row] = strtod(printed, &printed);
    assert_values_of_cc(source, values);
}

START_TEST(it_compiles_and_its_cpp_gives_ccs_values)
{
    check_on_the_host(source_of(_i));
}
END_TEST

static int draw(unsigned *seed, int count)
{
    return rand_r(seed) % count;
}

/* For an array of four `outer`. Runs of plain values follow each designator, without braces. */
static const char *random_initialiser(unsigned *seed)
{
    static const char *const scalars[] = {
        ".a", ".in[0].u", ".in[1].v[1]", ".in[1].u", ".m[0][2]", ".m[1][0]", ".p", ".q", ".z"};
    static const char *const wholes[] = {".in", ".in[1]", ".in[0].v", ".m", ".m[1]", ""};
    const char *list = "";
    for (int items = 1 + draw(seed, 6); items > 0; items--) {
        const int index = draw(seed, 3);
        const int value = 1 + draw(seed, 99);
        const char *whole = wholes[draw(seed, COUNT_OF(wholes))];
        const int form = draw(seed, 3);
        list = form == 0   ? text("%s[%d]%s = %d, ", list, index, whole, value)
               : form == 1 ? text("%s[%d]%s = {%d, 7}, ", list, index, whole, value)
                           : text("%s[%d]%s = %d, ", list, index,
                                  scalars[draw(seed, COUNT_OF(scalars))], value);
        for (int more = draw(seed, 5); more > 0; more--)
            list = text("%s%d, ", list, 1 + draw(seed, 99));
    }
    return list;
}

START_TEST(random_designators_fill_what_ccs_do)
{
    unsigned seed = 1;
    const char *tables = "";
    for (int i = 0; i < 60; i++)
        tables = text("%s{%s},\n", tables, random_initialiser(&seed));
    check_on_the_host(text("typedef struct { int a; struct { int u, v[2]; } in[2]; int m[2][3];\n"
                           "    struct { int p, q; }; int z; } outer;\n"
                           "static const outer tables[][4] = {%s};\n" OBJECTIVE
                           "{ double sum = 0;\n"
                           "for (int i = 0; i < sizeof tables / sizeof(int); i++)\n"
                           "    sum = 0.999 * sum + ((const int *)tables)[i] * x[i %% n];\n"
                           "return sum; }",
                           tables));
}
END_TEST

START_TEST(the_gpu_gives_ccs_values)
{
    double values[ROWS];
    assert_ok(
        throng_solver_evaluate(solver_of(source_of(_i), "cuda"), some_points(), ROWS, values));
    assert_values_of_cc(source_of(_i), values);
}
END_TEST

/* In a fused kernel, where a thread makes one evaluation after another. */
START_TEST(a_search_with_static_state_reports_a_true_value)
{
    const char *source =
        "static double y[50];\nstatic int calls = 7;\n" OBJECTIVE "{ double sum = calls++;\n"
        "for (int i = 0; i < 50; i++) y[i] += x[i % n];\n"
        "for (int i = 0; i < 50; i++) sum += y[i * n % 7] * y[i * n % 7];\n"
        "return sum; }";
    const throng_result *result = solved(
        solver_with(source_problem(DIM, source), "pso", "backend=cuda population=512 evals=2e4"));
    double expected = 7;
    for (int i = 0; i < 50; i++)
        expected += pow(result->best_point[i * DIM % 7], 2);
    ck_assert_double_eq_tol(result->best_value, expected, 1e-12 * expected);
}
END_TEST

static const struct {
    const char *source, *place, *reason;
} refusals[] = {
    {"\nstatic double y[9000];\n" OBJECTIVE "{ y[n] = x[0]; return y[0]; }", "mine.c(2)",
     "65536 bytes"},
    {"static double y[90];\nstatic double f(int k) { return k ? y[k] += f(k - 1) : 0; }\n" OBJECTIVE
     "{ return f(n); }",
     "mine.c(1)", "recursion"},
    {"static double y[9];\n\nstatic double *p = y;\n" OBJECTIVE "{ p[n % 9] = x[0]; return y[0]; }",
     "mine.c(3)", "its address"},
    {"double *y = (double[9]){0};\n" OBJECTIVE "{ y[n % 9] = x[0]; return y[0]; }", "mine.c(1)",
     "compound literal"},
    {"static double k;\n__attribute__((constructor)) static void set(void) { k = 2; }\n" OBJECTIVE
     "{ return k; }",
     "mine.c(2)", "constructor"},
    {OBJECTIVE "{\ntypedef double row[n];\nreturn sizeof(row); }", "mine.c(2)", "typedef"},
    /* An error of NVRTC's own, after text that has moved. */
    {"int rand(void);\nstruct a {\nstruct b { int i; } b;\n} v = {\n.b.i = 1\n};\n" OBJECTIVE
     "{ return rand(); }",
     "mine.c(7)", "rand"},
};

START_TEST(what_the_gpu_cannot_do_is_refused_at_its_line)
{
    assert_status(throng_solver_check(solver_of(refusals[_i].source, "cuda")), THRONG_ERROR_COMPILE,
                  refusals[_i].place);
    assert_contains(throng_last_error(), refusals[_i].reason);
}
END_TEST

#define HELPER "static __attribute__((noinline)) "
static const struct {
    const char *source;
    bool races;
} unparsed[] = {
    {"static double y[9];\n" OBJECTIVE "{ y[(int)x[1]] = x[0]; return y[0]; }", true},
    {OBJECTIVE "{ static int calls = 1; return x[0] * calls++; }", true},
    {"double y[9] = {1}, z[9] = {2};\n" HELPER
     "void set(double *to, double v) { to[(int)v] = v; }\n" OBJECTIVE
     "{ set(y, x[0]); set(z, x[1]); return y[0] + z[0]; }",
     true},
    {"double y[9] = {1}; static const double z[9] = {2};\n" HELPER
     "void get(const double *from, double *to) { *to = from[(int)*to]; }\n" OBJECTIVE
     "{ double v = x[0]; get(y, &v); get(z, &v); return v; }",
     false},
};

START_TEST(without_libclang_a_race_is_refused)
{
    ck_assert_int_eq(setenv("THRONG_LIBCLANG", scratch_path("absent.so"), 1), 0);
    const bool races = unparsed[_i].races;
    assert_status(throng_solver_check(solver_of(unparsed[_i].source, "cuda")),
                  races ? THRONG_ERROR_COMPILE : THRONG_OK, races ? "static variable" : "");
}
END_TEST

void add_tests(void)
{
    add_cuda_build_test(it_compiles_and_its_cpp_gives_ccs_values, COUNT_OF(subjects));
    add_cuda_build_test(random_designators_fill_what_ccs_do, 1);
    add_gpu_test(the_gpu_gives_ccs_values, COUNT_OF(subjects));
    add_gpu_test(a_search_with_static_state_reports_a_true_value, 1);
    add_cuda_build_test(what_the_gpu_cannot_do_is_refused_at_its_line, COUNT_OF(refusals));
    add_cuda_build_test(without_libclang_a_race_is_refused, COUNT_OF(unparsed));
}
