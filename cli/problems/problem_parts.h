/* The steps of read_problem_input, by the file that has them. */
#ifndef CLI_PROBLEM_PARTS_H
#define CLI_PROBLEM_PARTS_H

#include "problem.h"

/* problem.c. Gives the pool the handle, and passes on how its making went. */
exit_status keep_problem(throng_status made, problem_input *problem);

/* source_file.c. Code is source, an object file or a library, by its ending. */
bool is_code_file(const char *path);
exit_status create_from_source(throng_context *context, const arguments *args,
                               problem_input *problem);

/* typed_objective.c. The greatest N of any xN in --expr and --constraint; 0 if there is none. */
int highest_variable(const arguments *args);
/* What messages call such a problem; NULL if the command line has none. */
const char *typed_name(const arguments *args);
/* Sets --expr or --command, if given, and the constraints. The variables must have their names. */
exit_status set_typed_parts(const arguments *args, const problem_input *problem);

/* real_lists.c. Leaves the dimension 0 if nothing states it. */
exit_status read_lists(const arguments *args, problem_input *problem);
/* Once the dimension is known, a list of one value stands for all variables. */
void repeat_single_values(problem_input *problem);

/* variables.c. The bounds and the dimension, from --variable. */
exit_status read_variables(const arguments *args, problem_input *problem);
/* Tells the library of --variable, --integer and --log. */
exit_status describe_variables(const arguments *args, const problem_input *problem);

/* solution.c. Whichever of --start, --at and --solution gives the point. */
flag_id point_flag(const arguments *args);
/* For real variables, before their problem is made: the point may give their number. */
exit_status preview_point(const arguments *args, problem_input *problem);
/* Once the problem is there. It leaves the point of a list that was previewed. */
exit_status read_point(const arguments *args, problem_input *problem);

/* pins.c. Pins the items, and refuses a start that has one of them elsewhere. */
exit_status apply_pins(const arguments *args, problem_input *problem);

#endif
