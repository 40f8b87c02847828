#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "status.h"

/* If standard error is a terminal, keeps one line there up to date, and clears it at the end. */
exit_status show_progress(throng_solver *solver);

#endif
