/* How the algorithms of a suite compare: on each problem, and over all of them. */
#ifndef CLI_RANKINGS_H
#define CLI_RANKINGS_H

#include "../base/files.h"
#include "../base/statistics.h"
#include "comparison.h"

/* Of one algorithm on one problem. */
typedef struct ranking {
    const run_set *set;
    double errors[QUARTILE_COUNT];
    double ratios[QUARTILE_COUNT]; /* of fronts: their hypervolumes over the true front's */
    double igd_plus;               /* their median; infinity if unknown */
    int successes;
    double *expected_times; /* evaluations per success, for each target; infinity without one */
    double targets_reached; /* as a share, over all runs */
    double rank;            /* from 1, and shared in a tie */
    bool is_best;
    double p_value; /* against the best; NaN for the best itself */
} ranking;

/* Of one algorithm on the problems of a pool, each of which has the same weight. */
typedef struct overall_ranking {
    int dim, label; /* dim is 0 for a pool of all dimensions */
    int problems, runs;
    double mean_rank, success_rate, targets_reached;
    double mean_ratio, mean_igd_plus; /* of the medians */
    int best, near_best; /* problems where none ranks before it; or none is significantly better */
} overall_ranking;

typedef struct rankings {
    const comparison *compared;
    ranking *rows; /* one per set */
    overall_ranking *overall;
    int overall_count;
} rankings;

extern const double significance_level;

/* The sets must be from folders with the same targets. */
rankings rank_algorithms(const comparison *compared);
/* Whether they are of several objectives, which a table then all are. */
bool ranks_fronts(const rankings *table);

void print_rankings(const rankings *table);
file_writer write_rankings; /* as CSV, a row per problem and algorithm */
/* With the keys runs, targets, summary and overall. */
json_t *rankings_json(const rankings *table);

#endif
