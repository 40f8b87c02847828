/* Fits in which the groups share parameters, by variable projection. The shared parameters have a
 * fit of their own, on the host. Each pass of that refits every pending group's other parameters,
 * so its cost is linear in the groups.
 *
 * `points` go by group. */
#ifndef THRONG_FIT_SHARED_H
#define THRONG_FIT_SHARED_H

#include "session.h"

/* From the groups' points, which need not agree yet. It leaves the best that it has found, and its
 * account of the search. */
fit_group search_shared(fit_session *session, double *points);

/* To the nearest minimum. Returns whether it has reached one. */
bool descend_shared(fit_session *session, double *points);

/* Replaces the errors that the groups have with the shared parameters fixed, and gives them the
 * whole fit's degrees of freedom. The next needs those. */
void assess_shared(fit_session *session, double dispersion, fit_results *results);
void profile_shared(fit_session *session, double dispersion, double quantile, fit_results *results);

#endif
