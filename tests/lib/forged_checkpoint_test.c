/* Checkpoints whose checksum is right and whose content is not. */
#include <stdio.h>

#include "../../lib/hash.h"
#include "harness.h"
#include "solving.h"

enum { MOST_WORDS = 2000 };

static throng_solver *traced_solver(throng_problem *problem)
{
    throng_solver *solver = NULL;
    assert_ok(throng_solver_create(problem, "pso", &solver));
    assert_ok(throng_solver_set(solver, "population", "4"));
    assert_ok(throng_solver_set(solver, "evals", "40"));
    assert_ok(throng_solver_set(solver, "trace", "on"));
    return solver;
}

static size_t read_words(const char *path, uint64_t *words)
{
    FILE *file = fopen(path, "r");
    ck_assert_ptr_nonnull(file);
    const size_t count = fread(words, sizeof *words, MOST_WORDS, file);
    fclose(file);
    ck_assert(count > 1 && count < MOST_WORDS);
    return count;
}

static void write_with_checksum(const char *path, uint64_t *words, size_t count)
{
    words[count - 1] = hash_bytes(words, (count - 1) * sizeof *words);
    FILE *file = fopen(path, "w");
    ck_assert(file && fwrite(words, sizeof *words, count, file) == count && fclose(file) == 0);
}

START_TEST(no_negative_count_reaches_a_trace)
{
    throng_problem *problem = bowl_problem(1);
    const char *path = scratch_path("checkpoint");
    throng_solver *solver = traced_solver(problem);
    assert_ok(throng_solver_set_checkpoint(solver, path, 0));
    assert_ok(throng_solver_run(solver));
    throng_solver_free(solver);

    uint64_t words[MOST_WORDS];
    const size_t count = read_words(path, words);
    size_t taken_up = 0;
    for (size_t at = 0; at + 1 < count; at++) {
        const uint64_t original = words[at];
        words[at] = (uint64_t)INT64_MIN;
        write_with_checksum(path, words, count);
        words[at] = original;
        solver = traced_solver(problem);
        throng_solver_request_stop(solver);
        if (throng_solver_set_checkpoint(solver, path, 0) == THRONG_OK &&
            throng_solver_run(solver) == THRONG_OK) {
            taken_up++;
            const throng_result *result = throng_solver_result(solver);
            for (int step = 0; step < result->trace_length; step++)
                ck_assert_msg(result->trace_evaluations[step] >= 0, "word %zu", at);
        }
        throng_solver_free(solver);
    }
    ck_assert(taken_up > 0 && taken_up < count - 1);
}
END_TEST

void add_tests(void)
{
    add_test(no_negative_count_reaches_a_trace, 1);
}
