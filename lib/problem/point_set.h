/* Problems whose candidates are clusterings of a point set. */
#ifndef THRONG_LIB_POINT_SET_H
#define THRONG_LIB_POINT_SET_H

#include <throng/detail/point_set.h>

#include "../options.h"

typedef struct point_set {
    const throng_clusterer *family;
    throng_point_model *model;
    int count;
    option_value own[THRONG_MAX_OPTIONS];
    option_value common[COMMON_OPTION_COUNT]; /* of which it takes the hardware's */
    throng_labelling_callback callback;
    void *user;
} point_set;

/* With `solver_follows`, options that are not the problem's are left for its solver. */
throng_status create_clustering(throng_context *context, const double *points, int count, int dim,
                                const char *options, bool solver_follows, throng_problem **problem);
void free_point_set(point_set *set);

/* Whether an option is the problem's, and not a solver's too. */
bool is_clustering_option(const throng_problem *problem, const char *name);

#endif
