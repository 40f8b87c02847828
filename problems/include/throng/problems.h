/* The built-in problem types. <throng/throng.h> includes this. */
#ifndef THRONG_PROBLEMS_H
#define THRONG_PROBLEMS_H

#include <throng/throng.h>

#ifdef __cplusplus
extern "C" {
#endif

struct throng_file;  /* see support/words.h */
struct throng_table; /* see support/table.h */

/* ---- Atoms ----
 * Their solutions may be .xyz files. */

/* Says that the variables are x, y and z of each atom in turn, and that shifting or turning them
 * all together changes nothing. The other gives their number, or 0. */
THRONG_API throng_status throng_problem_set_atoms(throng_problem *problem, int are_atoms);
THRONG_API int throng_problem_atom_count(const throng_problem *problem);

/* For a file whose number of atoms is not known. The caller frees `*positions` whatever the
 * outcome. */
THRONG_API throng_status throng_parse_xyz(const struct throng_file *file, double **positions,
                                          int *dim);

/* ---- Assignments ----
 * Their kind is "assignment". throng_problem_load reads QAPLIB's .dat and .qap files. A table of
 * flows is loaded with the option "distances=FILE". */

/* Quadratic assignment: the cost is the sum of flows[i][j] * distances[p[i]][p[j]] over all i and
 * j. Both are n x n and row-major, with any finite entries. */
THRONG_API throng_status throng_problem_create_assignment(throng_context *context, int n,
                                                          const double *flows,
                                                          const double *distances,
                                                          throng_problem **problem);

/* ---- Tours ----
 * A point lists the cities, from 0, in the order of their visits. Its value is its length, with the
 * way back to the first. Their kind is "tour", or "deadlines". throng_problem_load reads TSPLIB's
 * .tsp and .atsp files, and tables of cities. throng_problem_get knows "open", which is "on" or
 * "off", and "distances", which says how a table's coordinates were taken. */

/* Each city has a row of 2 or 3 coordinates, whose metric is "euclidean", "manhattan", "maximum" or
 * one of TSPLIB's, such as "EUC_2D"; or of latitude and longitude in degrees, for "great-circle"
 * kilometres. There may be 200,000. For a "matrix" of up to 4,096, a row holds the distances from
 * its city, which need not be those back; the diagonal is not read. Infinity, NaN or one huge
 * length means that there is no road, and a tour that takes one is infeasible. */
THRONG_API throng_status throng_problem_create_tour(throng_context *context, int n,
                                                    const double *rows, int columns,
                                                    const char *metric, throng_problem **problem);

enum { THRONG_ANY_CITY = -1 };

/* The tour begins at one city and ends at the other. It returns only if they are the same city. */
THRONG_API throng_status throng_problem_set_ends(throng_problem *problem, int first, int last);

/* Each city's x and y, to draw it by; on a globe, longitude and latitude. NULL if it has none. */
THRONG_API const double *throng_problem_map(const throng_problem *problem);

/* A new problem, from a tour of up to 1,024 cities that returns to its first: the depot, which is
 * city 0 unless the ends say otherwise. A vehicle leaves there at time 0, takes distances as times,
 * and skips absent customers. One that it reaches after the deadline costs the penalty, plus the
 * rate times the lateness. The value is the expected travel time plus those costs.
 *
 * The arrays have an entry per city, though the depot's are not read. `penalties` or `rates` may be
 * NULL for zeros. A search, its target and throng_solver_evaluate go by the mean over one set of
 * `scenarios` (0 for 1,024; rounded up to a multiple of 32). Results and throng_solver_score go by
 * 131,072 fresh ones. */
THRONG_API throng_status throng_problem_create_deadlines(
    const throng_problem *tour, const double *probabilities, const double *deadlines,
    const double *penalties, const double *rates, int scenarios, throng_problem **problem);

/* ---- Clusterings ----
 * Their kind is "points". The objective is a fitness, so higher is better. A solution is a row of
 * the problem's own dimension, whose layout may change between releases: only throng_problem_labels
 * can read it. */

/* Finds the clusters of `count` points, which are rows of `dim` coordinates, and their number. NaN
 * is a missing coordinate. It writes a label per point: from 1, the largest cluster first, or 0 for
 * noise. `options` is NULL or a list of the problem's (see the next function) and the solver's,
 * such as "noise=on seed=3". `clusters` and `fitness` may be NULL. */
THRONG_API throng_status throng_cluster(const double *points, int count, int dim,
                                        const char *options, int *labels, int *clusters,
                                        double *fitness);

/* Finds the points' neighbours and density peaks, and chooses the fitness.
 * `options` is NULL or a list of fitness, clusters, min_clusters, max_clusters, noise,
 * standardize and metric; and of seed, backend, threads and device, which are for this call and for
 * refining centres or Gaussians. throng_problem_get gives them back, with what `auto` chose, and
 * the "seconds" it took. */
THRONG_API throng_status throng_problem_create_clustering(throng_context *context,
                                                          const double *points, int count, int dim,
                                                          const char *options,
                                                          throng_problem **problem);

/* A clustering that was loaded with the option "family=clusters" has its table; other problems have
 * NULL. Its solution file is that table, with the labels as a last column. */
THRONG_API const struct throng_table *throng_problem_table(const throng_problem *problem);

/* Labels the points, as throng_cluster does, by a solution such as a result's best point. */
THRONG_API throng_status throng_problem_labels(const throng_problem *problem,
                                               const double *solution, int *labels, int *clusters);

enum { THRONG_RUNNERS_UP = 3 };

typedef struct throng_runner_up {
    int clusters; /* 0 for none */
    double score; /* of what decided their number, less the solution's */
} throng_runner_up;

typedef struct throng_cluster_summary {
    int rows, dim, clusters;
    const int *labels;               /* by row */
    const double *strengths;         /* of membership, from 0 to 1 */
    const int *sizes;                /* from the cluster 1 on */
    const double *centres, *spreads; /* a row for each cluster: means and standard deviations */
    int noise, unlabelled;           /* rows with the label 0; the second have no coordinate */
    int incomplete;                  /* rows that lack any */
    int is_rounded;                  /* copies were spread over their cells of a grid */
    throng_runner_up runners_up[THRONG_RUNNERS_UP]; /* other numbers of clusters, the best first */
    int flag_columns; /* of two or three values, which were left out of the distances */
} throng_cluster_summary;

THRONG_API throng_status throng_problem_summarize_clusters(const throng_problem *problem,
                                                           const double *solution,
                                                           throng_cluster_summary **summary);
THRONG_API void throng_cluster_summary_free(throng_cluster_summary *summary);

/* The caller's own fitness of such labels, in place of the one that the options chose. */
typedef double (*throng_labelling_callback)(const int *labels, int count, int clusters, void *user);
THRONG_API throng_status throng_problem_set_labelling_callback(throng_problem *problem,
                                                               throng_labelling_callback fitness,
                                                               void *user, unsigned flags);

#ifdef __cplusplus
}
#endif

#endif
