/* What a picture of fronts shows: for each problem of several objectives, its runs' fronts. */
#ifndef CLI_FRONT_CHART_H
#define CLI_FRONT_CHART_H

#include "../base/files.h"
#include "../suites/comparison.h"

typedef struct drawn_front {
    const saved_run *run;
    int label;
    const double *knee; /* of its whole search, with the first of that one's runs; else NULL */
} drawn_front;

typedef struct front_group {
    const saved_search *problem;
    drawn_front *fronts; /* at least one, and none is empty */
    int count;
} front_group;

typedef struct front_chart {
    comparison legend; /* just its labels: the algorithms', or those of a lone search's runs */
    front_group *groups;
    int group_count;
    bool has_knee, has_medians; /* a suite shows only each algorithm's median run */
} front_chart;

/* The folders' fronts must have been read. */
front_chart chart_fronts(const comparison *compared);

/* Its numbers as CSV; the subject is a front_chart. */
file_writer write_front_data;

/* front_script.c. Writes those to PATH.csv, and then draws as draw_picture does. */
exit_status draw_fronts(const front_chart *chart, const char *path);

#endif
