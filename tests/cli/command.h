/* Runs the command as a user would: from a shell, in the test's scratch folder. */
#ifndef THRONG_TESTS_COMMAND_H
#define THRONG_TESTS_COMMAND_H

#include <sys/types.h>

#include <jansson.h>

#include "harness.h"

typedef struct outcome {
    int status;
    const char *out, *err;
} outcome;

/* `arguments` is shell text, and may redirect. One command runs at a time. */
pid_t start_throng(const char *arguments);
pid_t start_program(const char *program, const char *arguments); /* both are shell text */
outcome wait_for_throng(pid_t process);
outcome throng(const char *arguments);

/* These assert success, with nothing on standard error. Documents last until the test ends. */
const char *throng_output(const char *arguments);
json_t *throng_json(const char *arguments); /* adds --json */

/* Asserts exit status 2, a message with the given part, and nothing on standard output. */
void assert_refused(const char *arguments, const char *part_of_message);

json_t *parse_json(const char *document);
/* These assert that the key is there, with that type. */
double number_at(const json_t *object, const char *key);
const char *text_at(const json_t *object, const char *key);

/* As shell_output, in the scratch folder. */
const char *in_scratch(const char *command);
int scratch_exists(const char *name);

/* Writes NAME, a plain objective that returns `expression` of x and n. */
void write_objective(const char *name, const char *expression);

/* Writes probe.c. At the point i, it gives value i of the data array `t`; at -1 and -2, the
 * array's rows and columns. */
void write_table_probe(void);

#endif
