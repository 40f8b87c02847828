/* All that must be the same for a search to go on from a checkpoint, as lines of "name: value". */
#ifndef THRONG_LIB_IDENTITY_H
#define THRONG_LIB_IDENTITY_H

#include <throng/throng.h>

/* Of a planned search: a new string, or NULL without memory. */
char *describe_search(const throng_solver *solver);

/* The same for runs that are dealt out to ranks, or for so many islands. */
char *describe_spread_search(const throng_solver *solver, int islands);

/* For ranks to compare: the second fails unless the first gave the same on rank 0. */
char *describe_problem(const throng_solver *solver);
throng_status check_same_problem(const throng_solver *solver, const char *of_rank_0);

/* Gives the solver its problem's earlier form, if such lines describe that one. */
void adopt_problem(throng_solver *solver, const char *lines);

/* Compares the solver's own by name, and fails by the first line that differs. */
throng_status check_same_search(const throng_solver *solver, const char *stored);

#endif
