/* Whether a search would end sooner on a GPU. That goes by sizes, limits and the machine's cores:
 * timings, the option `threads` or the cache would spoil repeatability. */
#ifndef THRONG_LIB_FORECAST_H
#define THRONG_LIB_FORECAST_H

#include "solver.h"

/* The job is planned as a GPU would get it, with the source as the CPU would. */
bool is_sooner_on_a_gpu(const throng_solver *solver);

#endif
