/* Loads tours with deadlines: from a table of cities, or from a file of time windows. */
#ifndef PTSPD_CUSTOMERS_H
#define PTSPD_CUSTOMERS_H

#include <throng/support/error.h>
#include <throng/support/text.h>
#include <throng/tours.h>

enum { MAX_STOPS = 1024 };

#define DEADLINE_OPTIONS THRONG_TOUR_OPTIONS "|deadlines|due|probability|penalty|scenarios|window"
int claim_deadlines(throng_input *input);
throng_status load_deadlines(throng_input *input, throng_problem **problem);

/* Such a file begins with one number on a line of its own. */
bool has_time_windows(throng_input *input);
/* The caller frees the plain tour whatever the outcome. There is a deadline for each stop. */
throng_status read_time_windows(throng_input *input, double deadlines[MAX_STOPS],
                                throng_problem **tour);

#endif
