/* The solutions of the plain spaces, in text and in files. */
#ifndef THRONG_LIB_SOLUTION_H
#define THRONG_LIB_SOLUTION_H

#include <throng/support/error.h>
#include <throng/support/table.h>
#include <throng/support/text.h>

#include "problem.h"

/* A layout gives each item of a permutation its place. */
throng_status parse_layout(const throng_problem *problem, const char *list, double *places);
throng_status read_layout(const throng_problem *problem, const throng_file *file, double *places,
                          double *stated_value);
void write_layout(const throng_problem *problem, const char *path, const double *places,
                  double value, FILE *out);

throng_status read_reals(const throng_problem *problem, const throng_file *file, double *point);

#endif
