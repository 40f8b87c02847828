/* Quadratic assignment from a table of flows and a table of distances. */
#ifndef CLI_ASSIGNMENT_H
#define CLI_ASSIGNMENT_H

#include "problem.h"

/* The problem's name is the path of the flows. */
exit_status create_from_tables(throng_context *context, const char *distances_path,
                               problem_input *problem);

#endif
