/* The bounds and the point of a problem of real variables, as the command line gives them. */
#ifndef CLI_REAL_LISTS_H
#define CLI_REAL_LISTS_H

#include "problem.h"

/* Leaves the dimension 0 if nothing states it. */
exit_status read_lists(const arguments *args, problem_input *problem);
/* Once the dimension is known, a list of one value stands for all variables. */
void repeat_single_values(problem_input *problem);

#endif
