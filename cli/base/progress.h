/* One line on standard error that is kept up to date, if that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include <stdbool.h>

#include "status.h"

extern const double seconds_between_updates;

/* Follows a search, and clears the line at its end. */
exit_status show_progress(throng_solver *solver);

bool can_show_progress(void);
void draw_progress_line(const char *line); /* "" clears it */
/* `seconds_left` is not finite while it is unknown. */
void draw_progress_bar(double share, int done, int total, const char *things, double seconds_left);

int terminal_width(int descriptor);

#endif
