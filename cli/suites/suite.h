/* The problems of a suite, as the command line narrows it. */
#ifndef CLI_SUITE_H
#define CLI_SUITE_H

#include "../base/files.h"
#include "../base/flags.h"

/* A problem in one dimension. Where the suite has instances, they are NAME:i1 and so on. */
typedef struct suite_problem {
    char *name;
    int dim; /* 0 for a file that cannot be read */

    char *path; /* of a file; else NULL */
    throng_file content;
    double best_known;
} suite_problem;

typedef struct problem_suite {
    const char *name;
    bool is_folder;
    suite_problem *problems;
    int problem_count;
    count_list instances; /* just a 0 if it has none */
    int runs;             /* on each instance */
} problem_suite;

/* The operand is a built-in suite or a folder. Call free_suite whatever the outcome. */
exit_status load_suite(throng_context *context, const arguments *args, problem_suite *suite);
void free_suite(problem_suite *suite);

/* A new string. */
char *instance_name(const suite_problem *problem, int instance);
throng_status open_instance(throng_context *context, const suite_problem *problem, int instance,
                            throng_problem **handle);

typedef struct builtin_suite {
    const char *name, *help;
    const char *problems; /* between spaces */
    const char *variant;  /* follows each of their names */
    int instances;        /* by default; 0 if it has none */
} builtin_suite;

/* NULL past the last one. */
const builtin_suite *builtin_suite_at(int index);

#endif
