/* Builds the problem that a command line describes. */
#ifndef CLI_PROBLEM_H
#define CLI_PROBLEM_H

#include <throng/support/table.h>

#include "../base/files.h"
#include "../base/flags.h"

typedef struct data_array {
    char *name;
    const char *path;
    double *values;
    int rows, columns;
} data_array;

typedef struct source_copy {
    const char *path;
    throng_file content;
} source_copy;

typedef struct pin {
    int item, place; /* from 0 */
} pin;

/* The inputs stay as they were read, since a result folder keeps copies. */
typedef struct problem_input {
    throng_problem *handle;
    const char *name;
    int dim;
    bool maximize;
    number_list lower, upper; /* as given */
    number_list point;        /* of --start, --at or --solution: `dim` values, or none */
    throng_list point_names;  /* what the table of --solution calls those, if anything */
    data_array starts;        /* of --starts */
    bool is_code;             /* the user's .c files, objects or libraries */
    source_copy *sources;     /* the .c files among those */
    int source_count;
    data_array *data;
    int data_count;
    int scratch;
    throng_file instance;         /* of a table of cities; or of a library's file, for --out */
    throng_file flows, distances; /* of --distances */

    bool is_permutation; /* then `point` holds places from 0 */
    throng_labels items, places;
    pin *pins;
    int pin_count;
    double stated_cost; /* of the point, by a .sln file; else NaN */

    bool is_route; /* a permutation whose `point` holds cities from 0, in order */
    bool is_open;
    throng_labels cities;
    char *reading; /* how a table's coordinates were taken, or NULL */
} problem_input;

/* Call free_problem_input whatever the outcome. */
exit_status read_problem_input(throng_context *context, const arguments *args,
                               problem_input *problem);
void free_problem_input(problem_input *problem);

/* That of a name such as rastrigin:shifted, or NULL. */
const throng_entry *find_family(throng_context *context, const char *name);

/* Whether a family reads such files, by their ending. */
bool is_instance_file(throng_context *context, const char *file);

/* Whichever of --solution, --at and --start gives the point. */
flag_id point_flag(const arguments *args);

/* Whether the user has labelled the items, the places or both. */
bool has_labels(const problem_input *problem);

/* A coordinate as the user sees it: places count from 1. */
double shown_coordinate(const problem_input *problem, double coordinate);

#endif
