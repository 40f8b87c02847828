/* Which back end a job goes to. */
#ifndef THRONG_LIB_PLACEMENT_H
#define THRONG_LIB_PLACEMENT_H

#include <throng/support/placement.h>

#include "solver.h"

/* The job is planned as a GPU would get it, with the source as the CPU would. Where a GPU has
 * nothing to offer, both are 0. */
throng_forecast forecast_search(const throng_solver *solver);

typedef throng_status backend_attempt(throng_solver *solver, const throng_backend *backend);

/* Calls `attempt` on the back end that the solver's settings and planned job select. Where auto
 * prefers the GPU but cannot use it, the CPU gets the job and the solver's note says why. */
throng_status place_job(throng_solver *solver, bool caller_evaluates, backend_attempt *attempt);

/* The back end for scoring points outside a search. */
throng_status evaluation_backend(const throng_solver *solver, const throng_backend **backend);

/* Its name, or NULL if the choice is open. */
const char *required_backend(const throng_solver *solver, bool device_callback);

#endif
