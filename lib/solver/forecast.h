/* How long a search would take on each back end. */
#ifndef THRONG_LIB_FORECAST_H
#define THRONG_LIB_FORECAST_H

#include <throng/support/placement.h>

#include "solver.h"

/* The job is planned as a GPU would get it, with the source as the CPU would. Where a GPU has
 * nothing to offer, both are 0. */
throng_forecast forecast_search(const throng_solver *solver);

#endif
