/* What a chart shows: panels, and in each a curve per algorithm. */
#ifndef CLI_CHART_H
#define CLI_CHART_H

#include "../base/statistics.h"
#include "../suites/comparison.h"

enum { CURVE_SAMPLES = 400 };

/* In the order of the choices of --against. */
typedef enum budget_axis { AGAINST_EVALUATIONS, AGAINST_SECONDS } budget_axis;
extern const char *const budget_names[];

typedef struct curve_sample {
    double budget;
    double quartiles[QUARTILE_COUNT]; /* all the same in a chart of targets */
} curve_sample;

typedef struct chart_curve {
    int label, runs;
    int length; /* 0 if most runs never found a valid point */
    curve_sample *samples;
} chart_curve;

typedef enum height_kind { HEIGHT_VALUE, HEIGHT_ERROR, HEIGHT_VOLUME, HEIGHT_SHARE } height_kind;

typedef struct chart_panel {
    const char *title, *height_name;
    height_kind height;
    int dim;
    chart_curve *curves;
    int curve_count;
} chart_panel;

typedef struct curve_chart {
    const comparison *compared; /* for the labels */
    budget_axis against;
    chart_panel *panels;
    int panel_count;
} curve_chart;

/* A panel per problem, of the runs' errors where the optimum is known and else of their best
 * values; with several objectives, of their hypervolumes. A run is as bad as can be until its first
 * valid point, and keeps its last value. */
curve_chart chart_convergence(const comparison *compared, budget_axis against);
/* A panel per pool of a suite's problems, of the share of their targets that the runs reached. */
curve_chart chart_targets(const comparison *compared, budget_axis against);

/* With its size, such as sphere, 10-D. */
const char *problem_title(const saved_search *problem);

/* Its numbers as CSV; the subject is a curve_chart. */
void write_chart_data(FILE *stream, const void *subject);

#endif
