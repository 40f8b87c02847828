/* What a convergence chart shows: a panel per problem, and in it a curve per search. */
#ifndef CLI_CONVERGENCE_H
#define CLI_CONVERGENCE_H

#include "result_reader.h"

enum {
    MAX_PANELS = 64,
    MAX_LABELS = 28,
    MAX_CURVES = MAX_PANELS * MAX_LABELS,
    CURVE_SAMPLES = 400
};
enum { LOWER_QUARTILE, MEDIAN, UPPER_QUARTILE, QUARTILE_COUNT };

typedef struct curve_sample {
    double evaluations;
    /* Of the runs' errors where the optimum is known, else of their best values. A run counts as
     * infinitely bad until its first valid point, and keeps its last value once it has ended. */
    double quartiles[QUARTILE_COUNT];
} curve_sample;

typedef struct curve {
    const saved_folder *folder;
    const saved_search *search;
    int panel, label;
    int runs;
    curve_sample samples[CURVE_SAMPLES]; /* evenly spaced on a log axis */
} curve;

typedef struct convergence {
    const saved_search *panels[MAX_PANELS]; /* the first search on each problem */
    int panel_count;
    char *labels[MAX_LABELS]; /* shared by the panels */
    int label_count;
    curve *curves;
    int curve_count;
} convergence;

/* The chart refers to the folders. Call free_convergence whatever the outcome. */
exit_status chart_convergence(const saved_folder *folders, int count, convergence *chart);
void free_convergence(convergence *chart);

#endif
