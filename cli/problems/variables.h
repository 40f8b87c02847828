/* The names, ranges and kinds that a command line gives to real variables. */
#ifndef CLI_VARIABLES_H
#define CLI_VARIABLES_H

#include "problem.h"

typedef struct declared_variable {
    char *name;
    double lower, upper;
    unsigned flags;
} declared_variable;

/* A flag's NAME=LOW:HIGH and any kinds. The caller frees the name, whatever the outcome. */
exit_status parse_variable(flag_id id, const char *text, declared_variable *variable);

/* The bounds and the dimension, from --variable. */
exit_status read_variables(const arguments *args, problem_input *problem);

/* Tells the library of --variable, --integer and --log. */
exit_status describe_variables(const arguments *args, const problem_input *problem);

bool has_names(const problem_input *problem);
/* Its own, or one such as x3. A new string. */
char *variable_name(const problem_input *problem, int index);

#endif
