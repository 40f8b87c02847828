/* The problems of a suite, as the command line narrows it. */
#ifndef CLI_SUITE_H
#define CLI_SUITE_H

#include <throng/suites.h>

#include "../base/files.h"
#include "../base/flags.h"

/* A problem in one dimension. Where the suite has instances, they are NAME:i1 and so on. */
typedef struct suite_problem {
    const char *name;
    int dim; /* 0 for a file that cannot be read */

    char *path; /* of a file; else NULL */
    throng_file content;
    double best_known;
} suite_problem;

typedef struct problem_suite {
    const char *name;
    bool is_folder;
    bool has_fronts; /* its problems have several objectives */
    suite_problem *problems;
    int problem_count;
    count_list instances; /* just a 0 if it has none */
    int runs;             /* on each instance */
} problem_suite;

/* The operand is a built-in suite, a folder, or names of problems between commas. */
exit_status load_suite(throng_context *context, const arguments *args, problem_suite *suite);

const char *instance_name(const suite_problem *problem, int instance);
throng_status open_instance(throng_context *context, const suite_problem *problem, int instance,
                            throng_problem **handle);

void add_problem(suite_problem problem, problem_suite *suite);

/* suite_folder.c */
exit_status load_suite_folder(throng_context *context, const arguments *args, problem_suite *suite);
/* Copies the files as they were read to a folder, which is then the same suite. */
exit_status copy_suite_folder(const problem_suite *suite, const char *path);

#endif
