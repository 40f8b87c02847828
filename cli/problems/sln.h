/* QAPLIB's solution files: n, the cost, then the place of each item. */
#ifndef CLI_SLN_H
#define CLI_SLN_H

#include "problem.h"

/* Fills the problem's point, which has room already, and its stated cost. */
exit_status read_sln(const char *path, problem_input *problem);

/* Says on standard error if the point does not have the cost that the file at `path` states. */
void check_stated_cost(const char *path, const problem_input *problem);

/* `places` count from 0. */
void write_sln(FILE *stream, const double *places, int count, double cost);

#endif
