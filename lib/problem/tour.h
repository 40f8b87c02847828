/* Tours (tour.c), and those with deadlines (deadlines.c). */
#ifndef THRONG_LIB_TOUR_H
#define THRONG_LIB_TOUR_H

#include <throng/detail/distance.h>

#include "problem.h"

enum { MAX_CITIES = 200000 };

/* As throng_problem_create_tour, with two coordinates per city to draw it by, or NULL. */
throng_status create_mapped_tour(throng_context *context, int n, const double *rows, int columns,
                                 const char *metric, const double *map, throng_problem **problem);

throng_cities cities_of(const throng_problem *tour);
bool is_open(const throng_problem *tour);

typedef struct estimate {
    double mean, standard_error;
} estimate;

/* An order's expected cost, from scenarios that no search has seen. */
estimate estimate_afresh(const throng_problem *deadlines, const double *point);

#endif
