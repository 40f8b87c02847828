/* Every instruction set draws the same bits and visits the same points. `_i` is the set. */
#include "harness.h"
#include "shell.h"
#include "solving.h"

static const struct {
    const char *name, *flags;
} sets[] = {{"portable", ""}, {"avx2", "-mavx2"}, {"avx512", "-mavx512f"}};

static int sets_present(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512bw") ? 3 : 2;
#endif
    return 1;
}

START_TEST(philox_gives_the_known_answers)
{
    const char *program = scratch_path("philox");
    const char *output =
        shell_output(text("cc -O2 %s -Ilib/include tests/fixtures/philox_answers.c -o '%s' && '%s'",
                          sets[_i].flags, program, program));
    /* From kat_vectors in Random123; each for the scalar form, then for the vector form. */
    ck_assert_str_eq(output, "6627e8d5 e169c58d bc57ac4c 9b00dbd8\n"
                             "6627e8d5 e169c58d bc57ac4c 9b00dbd8\n"
                             "408f276d 41c83b0e a20bc7c6 6d5451fd\n"
                             "408f276d 41c83b0e a20bc7c6 6d5451fd\n"
                             "d16cfe09 94fdcceb 5001e420 24126ea1\n"
                             "d16cfe09 94fdcceb 5001e420 24126ea1\n");
}
END_TEST

static double hashing_bowl(const double *x, int dim, void *user)
{
    uint64_t *hash = user;
    for (int d = 0; d < dim; d++) {
        uint64_t bits = 0;
        memcpy(&bits, &x[d], sizeof bits);
        *hash = ((*hash ^ bits) * 0x9E3779B97F4A7C15) ^ (*hash >> 31);
    }
    return bowl_at_ones(x, dim);
}

static uint64_t hash_of_search(const char *method, int dim, const char *precision, const char *simd)
{
    uint64_t hash = 0;
    throng_problem *problem = box_problem(dim);
    assert_ok(throng_problem_set_callback(problem, hashing_bowl, &hash, 0));
    const char *options = text("evals=500 precision=%s simd=%s", precision, simd);
    assert_contains(solved(solver_with(problem, method, options))->device, simd);
    return hash;
}

/* Rows that end before, at and after a vector and a strip of noise. */
static const int dims[] = {1, 7, 16, 33, 128, 301};

START_TEST(a_callback_sees_the_same_points_as_with_portable_code)
{
    for (int i = 0; i < 2 * COUNT_OF(dims); i++) {
        const char *precision = i % 2 ? "f32" : "f64";
        ck_assert_uint_eq(hash_of_search("pso", dims[i / 2], precision, sets[_i].name),
                          hash_of_search("pso", dims[i / 2], precision, "portable"));
    }
}
END_TEST

START_TEST(a_set_that_the_processor_lacks_is_refused)
{
    const char *absent = sets[sets_present() + _i].name;
    assert_status(throng_solver_run(solver_with(bowl_problem(2), NULL, text("simd=%s", absent))),
                  THRONG_ERROR_UNAVAILABLE, absent);
}
END_TEST

void add_tests(void)
{
    add_test(philox_gives_the_known_answers, sets_present());
    add_test(a_callback_sees_the_same_points_as_with_portable_code, sets_present());
    add_test(a_set_that_the_processor_lacks_is_refused, COUNT_OF(sets) - sets_present());
}
