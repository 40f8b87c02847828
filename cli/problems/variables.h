/* The names, ranges and kinds that a command line gives to real variables. */
#ifndef CLI_VARIABLES_H
#define CLI_VARIABLES_H

#include "problem.h"

typedef struct declared_variable {
    char *name;
    double lower, upper;
    unsigned flags;
} declared_variable;

/* A flag's NAME=LOW:HIGH and any kinds. */
exit_status parse_variable(flag_id id, const char *text, declared_variable *variable);

bool has_names(const problem_input *problem);
/* Its own, or one such as x3. */
const char *variable_name(const problem_input *problem, int index);

#endif
