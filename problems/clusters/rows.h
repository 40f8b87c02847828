/* Writes a table's rows back, with their labels as a last column. */
#ifndef CLUSTERS_ROWS_H
#define CLUSTERS_ROWS_H

#include <stdio.h>

#include <throng/throng.h>

/* Every column, with a header if the table has one. */
throng_status write_labelled_rows(const throng_problem *problem, const char *path,
                                  const double *solution, double fitness, FILE *out);

#endif
