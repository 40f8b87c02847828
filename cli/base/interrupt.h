/* The first SIGINT or SIGTERM asks the solver to stop; a second ends the process at once. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include <stdbool.h>

#include <throng/fit.h>

#include "status.h"

/* Until the next is called there is nothing to save, and the first signal ends the process. */
void quit_on_signal(void);
/* Call it again with NULL before freeing the solver or the fit. */
void stop_on_signal(throng_solver *solver);
void stop_fit_on_signal(throng_fit *fit);

bool was_interrupted(void);

/* 128 plus the signal's number if one came, else `status`. */
exit_status unless_interrupted(exit_status status);

#endif
