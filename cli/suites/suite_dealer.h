/* Deals a suite's tasks out to the ranks of throng-mpi, as they come free. */
#ifndef CLI_SUITE_DEALER_H
#define CLI_SUITE_DEALER_H

#include "suite_record.h"

/* As run_suite, on rank 0. But a failure that is not an input's fault ends it: a rank whose GPU has
 * failed would fail every task that is left. */
exit_status deal_suite(suite_record *record);

/* On the others, which take over rank 0's back end. */
exit_status follow_suite(const suite_plan *plan);

#endif
