/* Builds tours: their cities, their ends, and their customers' deadlines. */
#ifndef CLI_ROUTE_H
#define CLI_ROUTE_H

#include "problem.h"

/* From a table or a file of time windows. */
exit_status create_route(throng_context *context, const arguments *args, problem_input *problem);
/* For one that the library has loaded. */
exit_status adopt_route(const arguments *args, problem_input *problem);

/* For any other problem. */
exit_status refuse_route_flags(const arguments *args, const char *name);

#endif
