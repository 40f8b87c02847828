/* The point that --start, --at or --solution gives. */
#ifndef CLI_SOLUTION_H
#define CLI_SOLUTION_H

#include "problem.h"

/* Whichever of those flags gives it. */
flag_id point_flag(const arguments *args);

/* For real variables, before their problem is made: the point may give their number. */
exit_status preview_point(const arguments *args, problem_input *problem);
/* Once the problem is there. It leaves the point of a list that was previewed. */
exit_status read_point(const arguments *args, problem_input *problem);

#endif
