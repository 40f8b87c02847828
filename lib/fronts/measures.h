/* What is said of a front. Each goes by costs that are scaled, so that it spans 0 to 1. */
#ifndef THRONG_LIB_FRONTS_MEASURES_H
#define THRONG_LIB_FRONTS_MEASURES_H

#include <throng/throng.h>

#include "rows.h"

/* Up to REFERENCE_COST. With many objectives it is an estimate. */
throng_status measure_hypervolume(cost_rows front, const cost_scale *scale, double *volume);

/* Ishibuchi and others (2015): the mean, over the true front, of the least distance by which a
 * point falls short of it. */
double measure_igd_plus(cost_rows front, cost_rows truth, const cost_scale *scale);

/* As bulk_range. */
throng_status find_own_scale(cost_rows front, cost_scale *scale);

/* The point with the least sum, on the front's own scale. On a flat or hollow front that is any
 * point or an end, so there it is the one whose worst cost is least. */
int find_knee(cost_rows front, const cost_scale *scale);

#endif
