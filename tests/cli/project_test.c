/* Objectives of several files, with a compiler's flags, object files and libraries. */
#include <math.h>
#include <stdlib.h>

#include "command.h"
#include "shell.h"

#define PLAIN "double objective(const double *x, int n)"

static double value_of(const char *words)
{
    return number_at(throng_json(text("eval %s --at 2,3", words)), "value");
}

/* Both files use each of a static function, variable and table, a type, a tag and an enumerator for
 * something of their own. They share a header, whose inline function calls one of those. */
static void write_project(void)
{
    in_scratch("mkdir include src");
    write_scratch("include/shared.h",
                  "#pragma once\n#include <math.h>\n"
                  "typedef struct pair { double scale, table; } pair;\n"
                  "typedef struct secret secret;\nenum { TEN = 10 };\n"
                  "static double helper(double);\n"
                  "static inline double twice(double a) { return 2 * helper(a); }\n"
                  "static inline double norm(pair p) { return fabs(p.scale) + p.table; }\n"
                  "double load(pair p, double scale);\ndouble reveal(const secret *s);\n"
                  "const secret *hide(void);\nextern const double offset;\n");
    write_scratch("include/other.h", "#include \"shared.h\"\n");
    write_scratch(
        "src/loads.c",
        "#include <other.h>\n#include \"../include/shared.h\"\n"
        "typedef int number;\nstruct own { number a; };\nenum { K = 5, I = 1 };\n"
        "struct secret { double value; };\nstatic const secret kept = {0.25};\n"
        "static const double table[] = {100, 200}, scale = 7;\n"
        "static double helper(double a) { return a + K * I; }\n"
        "static double y1000(double a) { return 1000 * a; }\nconst double offset = 0.125;\n"
        "const secret *hide(void) { return &kept; }\n"
        "double reveal(const secret *s) { return s->value; }\n"
        "double load(pair p, double by) { struct own o = {(number)2.5};\n"
        "  return twice(by) * scale + table[1] + o.a + norm(p) + y1000(N); }\n");
    write_scratch("src/model.c",
                  "#include <complex.h>\n#include \"shared.h\"\n"
                  "typedef double number;\nstruct own { number a; };\nenum { K = 3 };\n"
                  "static const double table[] = {1, 2}, scale = 0.5;\n"
                  "static double helper(double a) { return a * K; }\n"
                  "double y1000(double a) { return -a; }\n" PLAIN
                  "{ struct own o = {(number)2.5}; pair p = {.scale = -scale, .table = table[0]};\n"
                  "  return twice(x[0]) + load(p, x[1]) + o.a + TEN + y1000(N) + offset\n"
                  "         + reveal(hide()); }\n");
}

#define PROJECT "src/model.c src/loads.c -Iinclude -DN=4"

/* By the system's compiler and linker alone. */
static double linked_value(void)
{
    write_scratch("main.c", "#include <stdio.h>\n" PLAIN ";\nint main(void) "
                            "{ printf(\"%a\", objective((double[]){2, 3}, 2)); }");
    return strtod(in_scratch("cc main.c " PROJECT " -lm && ./a.out"), NULL);
}

START_TEST(several_files_give_what_their_own_program_does)
{
    static const char *const spellings[] = {
        PROJECT, "-I include -D N=4 src/loads.c -lm src/model.c", PROJECT};
    write_project();
    if (_i == 2 && strcmp(test_backend(), "cpu") == 0)
        setenv("THRONG_LIBCLANG", "/nonexistent", 1);
    ck_assert_double_eq(value_of(text("%s --backend %s", spellings[_i], test_backend())),
                        linked_value());
}
END_TEST

/* Writes flat.c: the one text that the analysis and the GPU start from. */
static const char *flatten(const char *words)
{
    throng_output(text("solve %s --dim 2 --lower 0 --upper 1 --check --plugin '%s' --backend flat",
                       words, build_path("tests/fixtures/flat_plugin.so")));
    return read_whole(scratch_path("flat.c"));
}

START_TEST(the_joined_text_means_what_the_files_do)
{
    write_project();
    flatten(PROJECT);
    ck_assert_double_eq(value_of("flat.c"), linked_value());
}
END_TEST

static const struct {
    const char *source, *kept;
} flattened[] = {
    {"#define _GNU_SOURCE\n#include <math.h>\n" PLAIN "{ return exp10(x[0]) + M_PI; }", "exp10"},
    {"#include <math.h>\nstatic const double a = 1;\n#define a (a + 1)\n#define sqrt(b) sqrt(b + "
     "a)\n"
     "#include \"stdlib.h\"\n" PLAIN "{ return sqrt(x[0]) + a + __LINE__; }",
     "#include <stdlib.h>"},
    {"#include <complex.h>\n#undef I\n" PLAIN "{ double I = x[0]; return cabs(I + _Complex_I); }",
     "cabs"},
    {"#include <throng/objective.h>\nthrong_real objective(const throng_real *x, int n, const "
     "throng_data *data)\n{ throng_real sum = THRONG_REAL(0.5);\n"
     "THRONG_TEAM_SUM (sum, i, n) sum += sqrt((float)x[i]);\nreturn sum; }",
     "THRONG_TEAM_SUM"},
    {"#define THRONG_ODE_STATES 20\n#include <throng/ode.h>\n" PLAIN
     "{ return sizeof throng_ode_start(0, 1, 1, 1); }",
     "throng_cash_karp_step"},
};

START_TEST(a_flat_text_means_what_its_source_does)
{
    write_scratch("my.c", flattened[_i].source);
    const char *flat = flatten("my.c");
    assert_contains(flat, flattened[_i].kept);
    ck_assert_double_eq(value_of("flat.c"), value_of("my.c"));
}
END_TEST

START_TEST(a_cached_source_needs_no_libclang)
{
    write_objective("my.c", "x[0]");
    setenv("XDG_CACHE_HOME", scratch_path("cache"), 1);
    const char *loads = text("LD_DEBUG=files '%s' eval my.c --at 2 2>&1 | "
                             "awk '/libclang.*dynamically loaded/ { n++ } END { print n + 0 }'",
                             build_path("bin/throng"));
    ck_assert_str_eq(in_scratch(loads), "1\n");
    ck_assert_str_eq(in_scratch(loads), "0\n");
}
END_TEST

START_TEST(several_files_compile_for_the_gpu)
{
    write_project();
    const char *check = "solve " PROJECT " --dim 2 --lower 0 --upper 1 --algorithm pso --check "
                        "--backend cuda";
    assert_contains(throng_output(check), "compiles");
    setenv("THRONG_LIBCLANG", "/nonexistent", 1);
    assert_contains(throng(check).err, "cannot be joined for the GPU: libclang is not installed");
}
END_TEST

static const struct {
    const char *build, *words;
} linked[] = {
    {"c++ -fPIC -c part.cc", "part.o -lstdc++"},
    {"c++ -fPIC -c part.cc && ar rc part.a part.o", "part.a -l stdc++"},
    {"c++ -fPIC -shared part.cc -o libpart.so", "libpart.so"},
    {"mkdir 'a, b' && c++ -fPIC -shared part.cc -o 'a, b/libpart.so'", "outer.c -L 'a, b' -lpart"},
    {"c++ -fPIC -c part.cc && ar rc libpart.a part.o", "outer.c -L. -lpart -lstdc++"},
};

/* `step` is also a function of the C library. */
START_TEST(linked_files_may_define_the_entries_and_an_edit_to_them_is_seen)
{
    write_scratch("outer.c", "int unused;\n");
    for (int k = 1; k <= 2; k++) {
        write_scratch(
            "part.cc",
            text("#include <new>\nextern \"C\" {\ndouble step() { return %d; }\n" PLAIN
                 "{ double *a = new double(x[0]), b = *a; delete a; return step() * b; }\n"
                 "double objective_gradient(const double *x, int n, double *g)\n"
                 "{ g[0] = step(), g[1] = 0; return objective(x, n); }\n}\n",
                 k));
        in_scratch(text("rm -rf 'a, b' && %s", linked[_i].build));
        const json_t *score = throng_json(text("eval %s --at 2,3 --gradient", linked[_i].words));
        ck_assert_double_eq(number_at(score, "value"), 2 * k);
        ck_assert_double_eq(
            json_number_value(json_array_get(json_object_get(score, "gradient"), 0)), k);
    }
}
END_TEST

START_TEST(linked_files_stay_on_the_cpu)
{
    write_objective("part.c", "x[0]");
    in_scratch("cc -fPIC -c part.c");
    const char *search = "solve part.o --dim 100 --lower 0 --upper 1 --algorithm pso "
                         "--population 4096 --evals 1e9 --target 0.9";
    ck_assert_str_eq(text_at(throng_json(search), "backend"), "cpu");
    assert_refused(text("%s --backend cuda --check", search), "cannot run on the GPU");
}
END_TEST

#define GRADIENT "(const double *x, int n, double *g) { g[0] = 1, g[1] = 0; return x[0]; }\n"

static const struct {
    const char *more, *words;
    bool has_gradient;
} gradients[] = {
    {"double objective_gradient" GRADIENT, "", true},
    {"static inline double objective_gradient" GRADIENT, "", true},
    {"#define NAME(a) a##_gradient\ndouble NAME(objective)" GRADIENT, "", true},
    {"", "other.c", true},
    {"double objective_gradient(const double *, int, double *);\n", "other.c", true},
    {"#ifdef ON\ndouble objective_gradient" GRADIENT "#endif\n", "-DON", true},
    {"#if 0\ndouble objective_gradient" GRADIENT "#endif\n", "", false},
    {"double my_objective_gradient_step" GRADIENT, "", false},
    {"double objective_gradient(const double *, int, double *);\n", "", false},
    {"struct { int objective_gradient; } a; const char *b = \"objective_gradient\";\n", "", false},
};

START_TEST(an_entry_is_what_the_compiler_finds_defined)
{
    setenv("THRONG_LIBCLANG", "/nonexistent", 1);
    write_scratch("other.c", "double objective_gradient" GRADIENT);
    write_scratch("my.c", text("%s" PLAIN "{ return x[0]; }\n", gradients[_i].more));
    const json_t *result = throng_json(
        text("solve my.c %s --dim 2 --lower 0 --upper 1 --evals 50", gradients[_i].words));
    ck_assert_str_eq(text_at(result, "algorithm"), gradients[_i].has_gradient ? "hopping" : "auto");
    assert_contains(text_at(result, "note"), "my.c runs as written: libclang is not installed");
}
END_TEST

START_TEST(a_delta_in_another_file_is_called)
{
    write_scratch("my.c", "double objective(const int *p, int n) { return p[0]; }\n");
    write_scratch("delta.c",
                  "#include <stdio.h>\ndouble swap_delta(const int *p, int n, int i, int j)"
                  "{ puts(\"delta\"); return i ? 0 : p[j] - p[i]; }\n");
    assert_contains(throng_output("solve delta.c my.c --permutation --dim 5 --evals 200"),
                    "delta\n");
}
END_TEST

static const char *const refusals[][2] = {
    {"my.c absent.c", "absent.c"},
    {"my.c -Iabsent", "cannot read 'absent'"},
    {"my.c -Imy.c", "not a folder"},
    {"my.c -D1=2", "-D takes NAME"},
    {"my.c '-DA=1\n#error'", "on one line"},
    {"my.c -labsent", "-labsent"},
    {"my.c -O2", "has no flag -O2"},
    {"my.c -lower 1", "has no flag -lower"},
    {"my.c part.cc", "not a .c, .o, .a or .so file"},
    {"my.c my.c", "multiple definition"},
    {"my.c long.c", "throng_needs_every_entry_in_the_plain_form"},
    {"my.c narrow.c", "conflicting types"},
    {"my.c broken.c", "broken.c:2:"},
    {"sphere -DA", "are for a .c file"},
    {"sphere my.c", "unexpected argument 'my.c'"},
};

START_TEST(a_faulty_project_is_refused)
{
    write_objective("my.c", "x[0]");
    write_scratch("long.c", "#include <throng/objective.h>\ndouble objective_gradient(const double "
                            "*x, int n, const throng_data *data, double *g) { return 0; }\n");
    write_scratch("narrow.c", "double objective_gradient(const float *x, int n, float *g) "
                              "{ return 0; }\n");
    write_scratch("broken.c", "\nint a = undeclared;\n");
    assert_refused(text("eval %s --at 1", refusals[_i][0]), refusals[_i][1]);
}
END_TEST

START_TEST(a_header_that_changes_or_comes_to_hide_another_is_seen)
{
    in_scratch("mkdir first second");
    setenv("CPATH", "first:second", 1);
    write_scratch("my.c", "#include <a.h>\n" PLAIN "{ return A; }\n");
    static const char *const headers[] = {"second/a.h", "second/a.h", "first/a.h"};
    for (int i = 0; i < COUNT_OF(headers); i++) {
        write_scratch(headers[i], text("#define A %d\n", i));
        ck_assert_double_eq(value_of("my.c"), i);
    }
}
END_TEST

START_TEST(a_fit_sees_an_edited_header)
{
    in_scratch("mkdir 'my #$ headers'");
    setenv("C_INCLUDE_PATH", scratch_path("my #$ headers"), 1);
    write_scratch("a.csv", "x,y\n1,8\n2,16\n3,24\n");
    write_scratch("my.c",
                  "#include <a.h>\n"
                  "double model(const double *x, const double *p) { return A * p[0] * x[0]; }");
    for (int a = 1; a <= 2; a++) {
        write_scratch("my #$ headers/a.h", text("#define A %d\n", a));
        const json_t *fit = throng_json("fit a.csv --model my.c --param k=0:9");
        ck_assert_double_eq_tol(number_at(json_object_get(fit, "parameters"), "k"), 8.0 / a, 1e-6);
    }
}
END_TEST

static const char *const edits[] = {"src/loads.c", "include/other.h", "part.c"};

START_TEST(a_project_is_saved_and_resumes_unless_a_part_has_changed)
{
    write_project();
    write_scratch("part.c", "int part;\n");
    const char *build = "cc -fPIC -shared part.c -o libpart.so";
    in_scratch(build);
    const char *search = "solve " PROJECT " -L. -lpart --dim 2 --lower 0 --upper 1 --algorithm pso";
    throng_output(text("%s --evals 200 --out folder", search));
    in_scratch("cmp src/model.c folder/objective.c && cmp src/loads.c folder/source-2-loads.c");
    assert_contains(read_whole(scratch_path("folder/manifest.json")), "\"source-2-loads.c\"");
    ck_assert_double_eq(number_at(throng_json("resume folder --evals 400"), "evaluations"), 400);
    in_scratch(text("echo 'typedef int edited; static int more __attribute__((used));' >> %s && %s",
                    edits[_i], build));
    assert_refused("resume folder --evals 600", "the objective has changed");
}
END_TEST

void add_tests(void)
{
    add_backend_test(several_files_give_what_their_own_program_does, 3);
    add_test(the_joined_text_means_what_the_files_do, 1);
    add_test(a_flat_text_means_what_its_source_does, COUNT_OF(flattened));
    add_test(a_cached_source_needs_no_libclang, 1);
    add_cuda_build_test(several_files_compile_for_the_gpu, 1);
    add_unsanitized_test(linked_files_may_define_the_entries_and_an_edit_to_them_is_seen,
                         COUNT_OF(linked));
    add_test(linked_files_stay_on_the_cpu, 1);
    add_test(an_entry_is_what_the_compiler_finds_defined, COUNT_OF(gradients));
    add_test(a_delta_in_another_file_is_called, 1);
    add_test(a_faulty_project_is_refused, COUNT_OF(refusals));
    add_test(a_header_that_changes_or_comes_to_hide_another_is_seen, 1);
    add_test(a_fit_sees_an_edited_header, 1);
    add_test(a_project_is_saved_and_resumes_unless_a_part_has_changed, COUNT_OF(edits));
}
