/* Reads the permutation that --start, --at or --solution gives, in the user's terms. */
#ifndef CLI_LAYOUT_H
#define CLI_LAYOUT_H

#include "problem.h"

/* Sets the problem's point, with places from 0, if one of those flags is given. */
exit_status read_layout(const arguments *args, problem_input *problem);

#endif
