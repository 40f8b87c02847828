/* Each tests/FOLDER/NAME_test.c is a program of its own that defines add_tests(). It runs in the
 * repository's root. Check forks for every test, so add_tests() must not touch OpenMP or CUDA. */
#ifndef THRONG_TESTS_HARNESS_H
#define THRONG_TESTS_HARNESS_H

#include <check.h>
#undef fail /* a deprecated macro of Check, and a member of throng_host */
#include <stdbool.h>
#include <string.h>

#include <throng/throng.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

void add_tests(void);

/* Each adds a test once for every `_i` from 0 to count - 1. `make test` runs the first kind and
 * reports the second as skipped; `make test-gpu` runs the second. */
void add_test(const TTest *test, int count);
void add_gpu_test(const TTest *test, int count);
/* For tests that compile CUDA code but need no GPU. Skipped in a build without CUDA. */
void add_cuda_build_test(const TTest *test, int count);
/* For a test that runs on test_backend(): it is of the first kind and of the second. */
void add_backend_test(const TTest *test, int count);
/* Adds a test in one of those ways, but as skipped unless `path` exists: reference data is not ours
 * to distribute. */
void add_data_test(void (*add)(const TTest *test, int count), const char *path, const TTest *test,
                   int count);

/* Likewise, but as skipped under the address sanitizer. For long searches that judge an answer, by
 * paths that shorter tests take too. */
void add_long_test(void (*add)(const TTest *test, int count), const TTest *test, int count);

/* "cuda" under `make test-gpu`, else "cpu". */
const char *test_backend(void);

void *lasting(size_t count, size_t size); /* zeroed memory that lasts until the test ends */

/* These strings last until the test ends. */
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *build_path(const char *name);   /* within the build folder */
const char *scratch_path(const char *name); /* within a folder that is this test's alone */
const char *write_scratch(const char *name, const char *content); /* returns the path */
const char *read_whole(const char *path);

#define assert_ok(call) assert_status(call, THRONG_OK, "")
#define assert_status(call, status, part_of_message)                                               \
    check_status(call, status, part_of_message, __FILE__, __LINE__)
void check_status(throng_status got, throng_status expected, const char *part_of_message,
                  const char *file, int line);

#define assert_contains(whole, part)                                                               \
    ck_assert_msg(strstr(whole, part), "'%s' is not in: %.2000s", part, whole)

#endif
