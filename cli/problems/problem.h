/* Builds the problem that a command line describes. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include "../base/files.h"
#include "../base/flags.h"

typedef struct data_array {
    char *name;
    const char *path;
    double *values;
    int rows, columns;
} data_array;

typedef struct pin {
    int item, place; /* from 0 */
} pin;

/* The inputs stay as they were read, since a result folder keeps copies. */
typedef struct problem_input {
    throng_context *context;
    throng_problem *handle;
    const char *name;
    int dim;
    bool maximize; /* the result's best_value: so always with a front, for its hypervolume */
    number_list ideal, nadir; /* as given */
    number_list lower, upper; /* as given */
    bool has_lists;           /* those and the point were read before the problem was made */
    number_list point;        /* of --start, --at or --solution: `dim` values, or none */
    throng_file solution;     /* the file of that last one */
    data_array starts;        /* of --starts */
    bool is_code;             /* the user's .c files, objects or libraries */
    throng_file *sources;     /* the .c files among those */
    int source_count;
    data_array *data;
    int data_count;
    int scratch;
    throng_file
        instance; /* for --out, if the problem did not keep the file that it was loaded from */

    bool is_permutation;    /* then `point` holds places from 0 */
    bool is_route, is_open; /* and those are the cities in order */
    pin *pins;
    int pin_count;
} problem_input;

/* The pool has the problem. */
exit_status read_problem_input(throng_context *context, const arguments *args,
                               problem_input *problem);

/* Hands that problem and its configured solver to `use`. */
typedef exit_status solver_user(const arguments *args, throng_solver *solver,
                                const problem_input *problem);
exit_status with_solver(throng_context *context, const arguments *args, solver_user *use);

/* Loads the file that `problem` names, with those flags that are given among `ids`, which end with
 * END_OF_FLAGS, and with `more` options, up to a NULL. */
exit_status load_with_flags(throng_context *context, const arguments *args, const flag_id *ids,
                            const char *const *more, problem_input *problem);

/* Whether a family reads such files, by their ending. */
bool is_instance_file(throng_context *context, const char *file);

/* A coordinate as the user sees it: places count from 1. */
double shown_coordinate(const problem_input *problem, double coordinate);

#endif
