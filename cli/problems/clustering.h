/* Builds the clustering problem that a command line describes, and reads its solution. */
#ifndef CLI_CLUSTERING_H
#define CLI_CLUSTERING_H

#include <throng/problems.h>

#include "problem.h"

typedef struct clustering {
    const throng_table *points;
    const char **names; /* of their coordinates */
    double seconds;     /* that it took to make the problem */
    const char *like;   /* the result whose labels they get, or NULL */
    throng_cluster_summary *found;
} clustering;

exit_status read_clustering_input(throng_context *context, const arguments *args,
                                  problem_input *problem, clustering *rows);
exit_status label_rows(const problem_input *problem, const double *solution, clustering *rows);

/* Of a clustering: only the coordinates, always with a header, commas and decimal points. */
file_writer write_labelled_points;

#endif
