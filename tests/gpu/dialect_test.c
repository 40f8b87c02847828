/* C as people write it means the same to NVRTC, which compiles C++. */
#include <math.h>

#include "harness.h"
#include "solving.h"

#define HEADERS                                                                                    \
    "#include <assert.h>\n#include <float.h>\n#include <limits.h>\n#include <math.h>\n"            \
    "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <stdio.h>\n"         \
    "#include <stdlib.h>\n#include <string.h>\n"
#define OBJECTIVE "double objective(const double *x, int n)"

static const char *const sources[] = {
    /* Maths on integers and floats. */
    HEADERS OBJECTIVE "{ float f = 0.1f; double s = sqrt(f) + abs(n - 9) + fabsf(f) + sinf(0);\n"
                      "for (int i = 0; i < n; i++) s += x[i] / sqrt(i + 1) + pow(10, i) +\n"
                      "  pow(x[i], 2) + fmax(0, x[i]) + exp(-i) + atan2(1, x[i]) + ldexp(1, i);\n"
                      "return s + isnan(s) + !isfinite(INFINITY) + (DBL_MAX < HUGE_VAL) + M_E; }",
    /* Words of C++ and of CUDA as names, and words of C that C++ lacks. */
    HEADERS "#define max(a, b) ((a) > (b) ? (a) : (b))\n"
            "static double min(double a, double b) { return a < b ? a : b; }\n"
            "double norm(const double *restrict v) { return fabs(*v); }\n"
            "_Static_assert(INT_MAX > 9, \"\");\n" OBJECTIVE
            "{ register double new = x[0], class = x[1], this = 2, template = 3; _Bool try = 1;\n"
            "return max(new, class) + min(this, template) + try + norm(x + n - 1); }",
    /* Tables, structs and helpers. */
    HEADERS "typedef struct { double x, y; } point; enum { N = 3 };\n"
            "static const double table[N][2] = {{1, 2}, {3, 4}, {5, INFINITY}};\n"
            "double weights[] = {0.5, 0.25}; static double later(point p);\n" OBJECTIVE
            "{ point p = {.x = x[0], .y = n}; double mixed[] = {n, x[1]}; float f[] = {x[0]};\n"
            "return later(p) + table[n % 2][1] * weights[n % 2] +\n"
            "  mixed[0] + f[0]; }\n"
            "static double later(point p) { return hypot(p.x, p.y); }",
    /* Arrays as long as the dimension. */
    HEADERS "static double last(const double *y, int n) { return y[n - 1]; }\n" OBJECTIVE
            "{ double y[n], gaps[n - 1]; memcpy(y, x, sizeof y);\n"
            "for (int i = 0; i + 1 < n; i++) gaps[i] = y[i + 1] - y[i];\n"
            "return last(gaps, n - 1) + sizeof y; }",
    /* The heap. */
    HEADERS OBJECTIVE
    "{ double *y = malloc(n * sizeof *y), *z = (double *)calloc(n, sizeof *z); assert(y && z);\n"
    "for (int i = 0; i < n; i++) y[i] = x[i] * x[i] + z[i];\n"
    "double s = y[0] + y[n - 1]; free(y); free(z); return s; }",
    /* No headers, other parameter styles, jumps past initialisers, and a comment that names what
       the code does not use. */
    "/* See throng/objective.h for THRONG_TEAM_SUM. */\n"
    "double objective(const double v[], int count)\n"
    "{ double s = 0; while (count--) { if (v[count] < 0) goto next;\n"
    "double passed = *(v + count); s += passed; next:; }\n"
    "switch (s > 20) { case 1:; int more = 3; s += more; case 0: s++; }\n"
    "return s; }",
};
enum { SOURCE_COUNT = sizeof sources / sizeof *sources, DIM = 20, ROWS = 500 };

START_TEST(plain_c_compiles)
{
    throng_problem *problem = source_problem(DIM, sources[_i]);
    throng_solver *solver = solver_with(problem, "pso", "backend=cuda");
    assert_ok(throng_solver_check(solver));
}
END_TEST

START_TEST(plain_c_gives_the_cpus_values)
{
    static double points[ROWS * DIM];
    for (int i = 0; i < ROWS * DIM; i++)
        points[i] = 5 * sin(i * (double)i);
    for (int s = 0; s < SOURCE_COUNT; s++) {
        throng_problem *problem = source_problem(DIM, sources[s]);
        throng_solver *cpu = solver_with(problem, "pso", "backend=cpu");
        throng_solver *gpu = solver_with(problem, "pso", "backend=cuda");
        double expected[ROWS];
        double values[ROWS];
        assert_ok(throng_solver_evaluate(cpu, points, ROWS, expected));
        assert_ok(throng_solver_evaluate(gpu, points, ROWS, values));
        for (int row = 0; row < ROWS; row++)
            ck_assert_msg(fabs(values[row] - expected[row]) <= 1e-13 * (1 + fabs(expected[row])),
                          "source %d: %.17g, not %.17g", s, values[row], expected[row]);
    }
}
END_TEST

static long double error_in_ulps(double value, long double exact)
{
    const double nearest = fabs((double)exact);
    return fabsl(value - exact) / (nextafter(nearest, INFINITY) - nearest);
}

/* Over all magnitudes, and beside multiples of pi / 2, where the reduction cancels. */
START_TEST(sine_and_cosine_are_within_two_ulps)
{
    enum { COUNT = 200000 };
    static double points[COUNT][2];
    static double values[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const double spread = ldexp(sin(i * (double)i), i % 101 - 30);
        points[i][0] = i % 3 ? spread : rint(spread) * M_PI_2;
        points[i][1] = i / 3 % 2;
    }
    throng_problem *problem =
        source_problem(2, HEADERS OBJECTIVE "{ return x[1] ? cos(x[0]) : sin(x[0]); }");
    throng_solver *solver = solver_with(problem, "pso", "backend=cuda");
    assert_ok(throng_solver_evaluate(solver, points[0], COUNT, values));
    for (int i = 0; i < COUNT; i++) {
        const long double exact = points[i][1] ? cosl(points[i][0]) : sinl(points[i][0]);
        if (!(error_in_ulps(values[i], exact) <= 2))
            ck_abort_msg("at %a: %a, not %La", points[i][0], values[i], exact);
    }
    ck_assert_double_nan(value_at(solver, (double[]){INFINITY, 1}));
    ck_assert(signbit(value_at(solver, (double[]){-0.0, 0})));
}
END_TEST

static const struct {
    const char *source, *message;
} faults[] = {
    {OBJECTIVE "\n{\n    return x[0] + missing;\n}\n", "mine.c(3)"},
    {"#include <unistd.h>\n", "mine.c(1)"},
    {OBJECTIVE "\n{\n    if (n > 1) { }\n}\n", "mine.c(4)"},
    {"double misnamed(const double *x, int n) { return x[0]; }", "throng needs: double objective"},
};

START_TEST(a_compile_error_names_its_place)
{
    throng_problem *problem = source_problem(DIM, faults[_i].source);
    throng_solver *solver = solver_with(problem, "pso", "backend=cuda");
    assert_status(throng_solver_check(solver), THRONG_ERROR_COMPILE, faults[_i].message);
    ck_assert_msg(!strstr(throng_last_error(), "throng_cuda/"), "%s", throng_last_error());
}
END_TEST

void add_tests(void)
{
    add_cuda_build_test(plain_c_compiles, SOURCE_COUNT);
    add_gpu_test(plain_c_gives_the_cpus_values, 1);
    add_gpu_test(sine_and_cosine_are_within_two_ulps, 1);
    add_cuda_build_test(a_compile_error_names_its_place, sizeof faults / sizeof *faults);
}
