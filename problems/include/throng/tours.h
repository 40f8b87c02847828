/* For problem types that build on tours. */
#ifndef THRONG_TOURS_H
#define THRONG_TOURS_H

#include <throng/kernel/distance.h>
#include <throng/plugin.h>

/* The type of plain tours. A type that copies it and changes the rest keeps its checks and its map,
 * which is its `details`: NULL, or an x and a y for each city. */
THRONG_API const throng_problem_type *throng_tour_type(void);

/* Of a plain tour. */
THRONG_API throng_cities throng_tour_cities(const throng_problem *tour);
THRONG_API int throng_tour_is_open(const throng_problem *tour);

#endif
