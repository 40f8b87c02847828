/* The groups of a saved fit that a picture shows. */
#ifndef CLI_FIT_PANELS_H
#define CLI_FIT_PANELS_H

#include "../base/json.h"
#include "../fits/fit_folder.h"

enum { MAX_FIT_PANELS = 36 };

typedef struct fit_point {
    double fields[FIT_FIELD_COUNT]; /* NaN where the file has none */
} fit_point;

/* By response, and then by place. */
typedef struct point_list {
    fit_point *items;
    int count;
} point_list;

typedef struct fit_panel {
    json_t *manifest;
    const char *title;
    int group; /* from 1 */
    point_list data, curve;
} fit_panel;

typedef struct panel_list {
    fit_panel items[MAX_FIT_PANELS];
    int count;
} panel_list;

/* Appends the groups in `labels`, which are between commas, or if that is NULL the first ones. */
exit_status read_fit_panels(const char *path, const char *labels, panel_list *panels);

#endif
