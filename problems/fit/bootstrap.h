/* Intervals by the percentiles of fits to data sets that are drawn around the best one. */
#ifndef THRONG_FIT_BOOTSTRAP_H
#define THRONG_FIT_BOOTSTRAP_H

#include "session.h"

/* For the pending groups, whose results have their parameters and degrees of freedom. */
void bootstrap(fit_session *session, student_table *table, fit_results *results);

#endif
