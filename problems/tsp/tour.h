/* Tours: permutations that list cities in the order of their visits. A fixed end is a pin. */
#ifndef TSP_TOUR_H
#define TSP_TOUR_H

#include <throng/tours.h>

enum { MAX_CITIES = 200000 };

/* As throng_problem_create_tour, with two coordinates per city to draw it by, or NULL. */
throng_status create_mapped_tour(throng_context *context, int n, const double *rows, int columns,
                                 const char *metric, const double *map, throng_problem **problem);

#endif
