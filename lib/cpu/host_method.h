/* Methods that ask and tell in host C. To the CPU back end, such a method is a kernel that proposes
 * the rows last asked for. So the bounds, the starts, the budget and checkpoints are as for any. */
#ifndef THRONG_LIB_CPU_HOST_METHOD_H
#define THRONG_LIB_CPU_HOST_METHOD_H

#include "session.h"

/* The core's array for those rows. It is free, since such a method has no local step. */
enum { ASKED_ROWS = THRONG_LOCAL_POINTS };

extern const throng_method_unit host_method_unit[];

/* In place of the stages. */
void ask_host_method(const run_pass *pass);
/* For each row of a round, before the session accepts it. */
void tell_host_method(void *session, int run, int row, const double *coordinates,
                      const throng_evaluation *evaluation);

#endif
