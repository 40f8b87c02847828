/* Builds the problem that a command line describes. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include "files.h"
#include "flags.h"

typedef struct data_array {
    char *name;
    const char *path;
    double *values;
    int rows, columns;
} data_array;

/* The inputs stay as they were read, since a result folder keeps copies. */
typedef struct posed_problem {
    throng_problem *handle;
    const char *name;
    int dim;
    bool maximize;
    number_list lower, upper; /* as given */
    number_list point;        /* of --start, --at or --solution: `dim` values, or none */
    file_content source;      /* of a .c file */
    data_array *data;
    int data_count;
    int scratch;
} posed_problem;

/* Call free_posed_problem whatever the outcome. */
exit_status pose_problem(throng_context *context, const arguments *args, posed_problem *problem);
void free_posed_problem(posed_problem *problem);

#endif
