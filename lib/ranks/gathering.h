/* Results that were made by other solvers, and that a solver presents as its own. */
#ifndef THRONG_LIB_RANKS_GATHERING_H
#define THRONG_LIB_RANKS_GATHERING_H

#include "spread.h"

/* A solver's results so far, with its outcome and the options that it derived; nothing of a NULL
 * one, or of one that has not begun. */
void put_report(message_writer *out, throng_solver *solver);

/* Whether an outcome is that of a search that went as it should, whatever it found. */
bool has_ended_well(throng_status outcome);

/* Makes room for runs that come in so many reports. */
throng_status open_gathering(spread_search *search, int runs, int reports);

/* Takes the message over, in place of any earlier report of that number. `next` is where
 * put_report began in it. */
void take_report(throng_solver *solver, int number, int first_run, throng_message message,
                 const char *next);

/* Ends the solver. If no report came, it is as if it had never begun. */
void close_gathering(spread_search *search);

#endif
