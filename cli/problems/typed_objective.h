/* What a command line states in place of a named problem or a file, or beside one: a formula, an
 * external program, and constraints. */
#ifndef CLI_TYPED_OBJECTIVE_H
#define CLI_TYPED_OBJECTIVE_H

#include "problem.h"

/* The greatest N of any xN in --expr and --constraint; 0 if there is none. */
int highest_variable(const arguments *args);

/* Sets --expr or --command, if given, and the constraints. The variables must have their names. */
exit_status set_typed_parts(const arguments *args, const problem_input *problem);

#endif
