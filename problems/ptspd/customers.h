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

#endif
