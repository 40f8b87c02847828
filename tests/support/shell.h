#ifndef THRONG_TESTS_SHELL_H
#define THRONG_TESTS_SHELL_H

#include "harness.h"

/* What a shell command printed, on either stream. The test fails unless it exits with 0. */
const char *shell_output(const char *command);

/* Where PATH has a program, or else "": for add_data_test. */
const char *program_path(const char *name);

/* add_test, but as skipped under the address sanitizer: no plain program can load that library. */
void add_unsanitized_test(const TTest *test, int count);

#endif
