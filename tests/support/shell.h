#ifndef THRONG_TESTS_SHELL_H
#define THRONG_TESTS_SHELL_H

/* What a shell command printed, on either stream. The test fails unless it exits with 0. */
const char *shell_output(const char *command);

#endif
